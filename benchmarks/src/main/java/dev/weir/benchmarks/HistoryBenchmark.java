package dev.weir.benchmarks;

import dev.weir.application.Weir;
import dev.weir.bootstrap.store.Store;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.lease.Fence;
import dev.weir.domain.message.Message;
import dev.weir.domain.reading.HistoryQuery;
import dev.weir.domain.reading.Reading;
import dev.weir.domain.reading.SeriesPoint;
import dev.weir.domain.reading.SeriesStep;
import dev.weir.domain.staging.Watermark;
import dev.weir.domain.storage.Storage;
import dev.weir.support.formats.series.JsonField;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The cost of a seek hardly depends on how full its bucket is, so one device's readings stand in for a fleet's. */
@Command(
        name = "history",
        description = "One device's history, series and erasure, in a store that has had a reading in each five minutes"
                + " for years; and what the index of devices' days costs in storing.")
final class HistoryBenchmark implements Callable<Integer> {
    private static final long DAY_MINUTES = Duration.ofDays(1).toMinutes();
    private static final DeviceId NEW = DeviceId.of("new");
    private static final DeviceId DAILY = DeviceId.of("daily");
    private static final DeviceId BUSY = DeviceId.of("each-minute");
    private static final int ROUNDS = 3;

    @Mixin
    Engines engines = new Engines();

    @Mixin
    BucketWidths widths = new BucketWidths();

    @Option(names = "--years", description = "Default: 3.")
    int years = 3;

    @Option(names = "--series-days", description = "The days with a reading in each minute. Default: 365.")
    int seriesDays = 365;

    @Override
    public Integer call() throws Exception {
        for (Site.Engine engine : engines.chosen) {
            for (int minutes : widths.minutes) {
                try (var site = new Site(engine);
                        Store store = site.open();
                        Weir weir = Weir.builder(store.storage()).build()) {
                    Report.line("%s, buckets of %d min", engine.title(), minutes);
                    site.setBucketWidth(Duration.ofMinutes(minutes));
                    measureNewDevice(site, store.storage(), weir);
                    measureDailyDevice(site, store.storage(), weir);
                    measureSeries(site, weir);
                    DeviceIndexCost.measure(site, store.storage(), days() + 1);
                }
            }
        }
        return 0;
    }

    private long days() {
        return years * 365L;
    }

    private void measureNewDevice(Site site, Storage storage, Weir weir) throws Exception {
        store(storage, NEW, days() * DAY_MINUTES, 0, 1);
        Timed read = () -> read(weir, NEW, 1);
        medianMs(3000, read);
        double young = medianMs(500, read);
        store(storage, DeviceId.of("other"), 0, 5, days() * DAY_MINUTES / 5);
        store(storage, DAILY, 601, DAY_MINUTES, days());
        store(storage, BUSY, 0, 1, seriesDays * DAY_MINUTES);
        if (site.engine() == Site.Engine.POSTGRESQL) {
            // Or autovacuum would do it during a measurement.
            site.execute("VACUUM ANALYZE");
        }
        medianMs(500, read);
        double old = medianMs(500, read);
        Report.line("a new device's history: %.2f ms in a young store, %.2f ms among %d years", young, old, years);
        Report.target(old <= 3 * young, "at most 3 times as long among years of others");
    }

    private void measureDailyDevice(Site site, Storage storage, Weir weir) throws Exception {
        Timed read = () -> read(weir, DAILY, days());
        medianMs(10, read);
        double indexed = medianMs(9, read);
        DeviceIndexCost.setIndexAside(site);
        double everyBucket = medianMs(ROUNDS, read);
        DeviceIndexCost.useIndex(site);
        Report.line(
                "all of a daily device: %.0f ms; %.0f ms with a seek in every bucket, as 0.1.0 reads; erased in %.0f ms",
                indexed, everyBucket, medianMs(1, () -> erase(storage, DAILY, days())));
        Report.target(everyBucket >= 10 * indexed, "at least 10 times as fast as 0.1.0's way");
    }

    private void measureSeries(Site site, Weir weir) throws Exception {
        var period = new HistoryQuery(BUSY, timeAt(0), timeAt(seriesDays * DAY_MINUTES) - 1, null);
        SeriesStep days = SeriesStep.parse("1d", ZoneId.of("Europe/Berlin"));
        var series = new ArrayList<Double>();
        var bare = new ArrayList<Double>();
        for (int round = 0; round < ROUNDS; round++) {
            series.add(medianMs(
                    1,
                    () -> requireEachMinute(weir.devices().series(period, days, JsonField.of("value")).stream()
                            .mapToLong(SeriesPoint::count)
                            .sum())));
            bare.add(medianMs(1, () -> requireEachMinute(selectAndParse(site, period))));
        }
        Report.line(
                "%d days of a reading a minute: %.0f ms as daily steps, %.0f ms for a bare SELECT and parse",
                seriesDays, Report.median(series), Report.median(bare));
        Report.target(Report.median(series) <= 2 * Report.median(bare), "at most twice the bare SELECT and parse");
    }

    private void requireEachMinute(long numbers) {
        Report.require(numbers == seriesDays * DAY_MINUTES, "found " + numbers + " numbers");
    }

    private static long selectAndParse(Site site, HistoryQuery period) throws SQLException {
        long bucketMs = site.number("SELECT bucket_ms FROM ledger");
        JsonField field = JsonField.of("value");
        try (Connection connection = site.connect();
                PreparedStatement select = connection.prepareStatement("SELECT reading_time, payload FROM readings"
                        + " WHERE time_bucket IN (SELECT time_bucket FROM time_buckets WHERE time_bucket BETWEEN ? AND ?)"
                        + " AND device = ?")) {
            connection.setAutoCommit(false);
            select.setFetchSize(2000);
            select.setLong(1, period.firstMs() / bucketMs);
            select.setLong(2, period.lastMs() / bucketMs);
            select.setString(3, period.device().value());
            long numbers = 0;
            try (ResultSet rows = select.executeQuery()) {
                while (rows.next()) {
                    numbers += rows.getLong(1) <= period.lastMs() && field.apply(rows.getBytes(2)) != null ? 1 : 0;
                }
            }
            return numbers;
        }
    }

    private static void store(Storage storage, DeviceId device, long firstMinute, long everyMinutes, long count) {
        Readings.store(
                storage,
                n -> Message.timed(device, "", timeAt(firstMinute + n * everyMinutes), Readings.payload(n)),
                0,
                count);
    }

    private static long timeAt(long minute) {
        return Readings.START.plus(Duration.ofMinutes(minute)).toEpochMilli();
    }

    private static void read(Weir weir, DeviceId device, long expected) {
        HistoryQuery query = HistoryQuery.all(device);
        long count = 0;
        List<Reading> page = weir.devices().history(query, 1000);
        while (!page.isEmpty()) {
            count += page.size();
            page = weir.devices().history(query.following(page.get(page.size() - 1)), 1000);
        }
        Report.require(count == expected, "read " + count + " of " + expected);
    }

    private static void erase(Storage storage, DeviceId device, long expected) {
        long before = storage.deduplication().totals().erased();
        storage.erasures().begin(device, Watermark.of(List.of()), 0, System.currentTimeMillis());
        while (storage.erasures().pending().values().stream().anyMatch(erasure -> !erasure.swept())) {
            storage.erasures().sweep(device, Fence.NONE);
        }
        long erased = storage.deduplication().totals().erased() - before;
        Report.require(erased == expected, "erased " + erased + " of " + expected);
    }

    private static double medianMs(int times, Timed work) throws SQLException {
        var millis = new ArrayList<Double>();
        for (int time = 0; time < times; time++) {
            long start = System.nanoTime();
            work.run();
            millis.add(1000 * Report.secondsSince(start));
        }
        return Report.median(millis);
    }

    private interface Timed {
        void run() throws SQLException;
    }
}
