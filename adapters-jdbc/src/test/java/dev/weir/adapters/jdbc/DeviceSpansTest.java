package dev.weir.adapters.jdbc;

import static dev.weir.testkit.ManualClock.START_MS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.lease.Duty;
import dev.weir.domain.lease.Fence;
import dev.weir.domain.lease.Lease;
import dev.weir.domain.lease.LeaseLostException;
import dev.weir.domain.message.Arrival;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.domain.reading.History;
import dev.weir.domain.reading.HistoryQuery;
import dev.weir.domain.reading.PageLimit;
import dev.weir.domain.reading.QuarantineReason;
import dev.weir.domain.reading.Quarantined;
import dev.weir.domain.reading.Reading;
import dev.weir.domain.reading.Settlement;
import dev.weir.domain.staging.BatchId;
import dev.weir.domain.staging.Watermark;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.sqlite.ProgressHandler;
import org.sqlite.SQLiteConnection;

/** The index of each device's days and hours: what it saves, and that no answer depends on its state. */
class DeviceSpansTest {
    private static final long HOUR = Duration.ofHours(1).toMillis();
    private static final long DAY = 24 * HOUR;
    private static final Watermark NOTHING = new Watermark(Map.of());
    private static final DeviceId METER = DeviceId.of("meter");

    private final Pools pools = new Pools();

    @TempDir
    Path folder;

    private String url;
    private JdbcStorage storage;

    @AfterEach
    void close() {
        pools.close();
    }

    @ParameterizedTest
    @EnumSource
    void theWorkForOneDeviceDoesNotGrowWithWhatOthersHaveStored(Engine engine) throws SQLException {
        open(engine);
        DataSource one = pools.open(url, config -> config.setMaximumPoolSize(1));
        JdbcStorage counted = JdbcStorage.builder(one).build();
        LongSupplier work = workCounter(engine, one);
        store(storage, times(30 * DAY, 12).map(timeMs -> reading("other", timeMs)));
        Map<String, Long> amongFew = workFor(DeviceId.of("quiet-1"), counted, work);

        store(storage, times(HOUR, 8000).map(timeMs -> reading("other-" + timeMs / HOUR % 50, timeMs)));
        store(storage, IntStream.range(0, 3000).mapToObj(n -> reading("sensor-" + n, START_MS - n % 3 * 100 * DAY)));
        quarantine(IntStream.range(0, 3000).mapToObj(n -> reading("stranger-" + n, START_MS)));
        Map<String, Long> amongMany = workFor(DeviceId.of("quiet-2"), counted, work);

        assertThat(amongFew.values()).allMatch(steps -> steps > 0);
        assertThat(amongMany.keySet())
                .as("%s among few, %s among many", amongFew, amongMany)
                .allMatch(job -> amongMany.get(job) <= 1.5 * amongFew.get(job) + 100);
    }

    private Map<String, Long> workFor(DeviceId device, JdbcStorage counted, LongSupplier work) {
        store(
                storage,
                times(100 * DAY, 3)
                        .map(timeMs -> Message.keyed(device, "" + timeMs, Payload.json("1"))
                                .withDeviceTime(timeMs)));
        quarantine(Stream.of(reading(device.value(), START_MS), reading(device.value(), START_MS - 200 * DAY)));
        History history = counted.history();
        HistoryQuery all = HistoryQuery.all(device);
        var jobs = new LinkedHashMap<String, Runnable>();
        jobs.put("history", () -> assertThat(history.read(all, PageLimit.FULL)).hasSize(3));
        jobs.put("newest", () -> history.read(all.newestFirst(), PageLimit.of(1)));
        jobs.put("scan", () -> history.scan(device, 0, Long.MAX_VALUE, (place, payload) -> {}));
        jobs.put("quarantine", () -> counted.quarantine().read(device, 0, PageLimit.FULL));
        jobs.put("period", () -> deletePeriod(counted, device, START_MS - 50 * DAY, START_MS));
        jobs.put("erasure", () -> erase(counted, device));
        var steps = new LinkedHashMap<String, Long>();
        history.read(all, PageLimit.FULL);
        jobs.forEach((name, job) -> {
            long before = work.getAsLong();
            job.run();
            steps.put(name, work.getAsLong() - before);
        });
        return steps;
    }

    /** Counts SQLite's instructions, and the servers' seeks and rows. */
    private static LongSupplier workCounter(Engine engine, DataSource one) throws SQLException {
        if (engine == Engine.MARIADB) {
            return () -> number(
                    one,
                    "select sum(variable_value) from information_schema.session_status"
                            + " where variable_name like 'HANDLER_READ%' or variable_name = 'HANDLER_ICP_ATTEMPTS'");
        }
        if (engine == Engine.POSTGRESQL) {
            return () -> number(one, "select count(*) from pg_stat_force_next_flush()") + number(one, """
                            select sum(pg_stat_get_numscans(oid) + pg_stat_get_tuples_returned(oid)
                                + pg_stat_get_blocks_fetched(oid) / 4)
                            from pg_class where relnamespace = current_schema()::regnamespace""");
        }
        var instructions = new AtomicLong();
        try (Connection connection = one.getConnection()) {
            ProgressHandler.setHandler(connection.unwrap(SQLiteConnection.class), 1, new ProgressHandler() {
                @Override
                protected int progress() {
                    instructions.incrementAndGet();
                    return 0;
                }
            });
        }
        return instructions::get;
    }

    @Test
    void aDeviceThatReportsAllDayChangesItsRowTwice() {
        open(Engine.SQLITE);
        var stamps = new HashSet<Long>();

        for (long timeMs = 100 * DAY; timeMs < 101 * DAY; timeMs += HOUR / 2) {
            store(storage, Stream.of(reading("meter", timeMs)));
            stamps.add(number("select stamp from time_spans where span_level = 0"));
        }

        assertThat(stamps).hasSize(2);
        assertThat(history(storage, METER)).hasSize(48);
    }

    @Test
    void whatARollbackOrAnotherNodeTookFromTheIndexIsWrittenAgain() {
        open(Engine.SQLITE);
        store(storage, Stream.of(reading("other", START_MS)));
        Message message = reading("meter", START_MS);
        assertThatThrownBy(() -> storage.deduplication()
                        .store(
                                settlement(storage, Stream.of(message), List.of()),
                                new Fence(new Lease(Duty.SETTLING, 99, 0, 0))))
                .isInstanceOf(LeaseLostException.class);

        store(storage, Stream.of(message));
        assertThat(history(storage, METER)).containsExactly(message);

        erase(JdbcStorage.builder(pools.open(url)).build(), METER);
        assertThat(number("select count(*) from device_spans where device = 'meter'"))
                .isZero();
        store(storage, Stream.of(message));
        assertThat(history(storage, METER)).containsExactly(message);
    }

    @Test
    void aStoreWithoutTheIndexIsIndexedInStepsThatResumeAndIsReadRightMeanwhile() {
        open(Engine.SQLITE);
        execute("update ledger set indexed_to = -1");
        store(storage, IntStream.range(0, 51_000).mapToObj(n -> reading("meter-" + n, START_MS)));
        DeviceId last = DeviceId.of("meter-" + 50_999);

        assertThat(storage.history().maintain(Fence.NONE)).isTrue();
        assertThat(number("select indexed_to from ledger")).isEqualTo(50_000);
        store(storage, Stream.of(reading(last.value(), START_MS - 90 * DAY)));
        assertThat(history(storage, last)).hasSize(2);

        JdbcStorage restarted = JdbcStorage.builder(pools.open(url)).build();
        assertThat(restarted.history().maintain(Fence.NONE)).isTrue();
        assertThat(restarted.history().maintain(Fence.NONE)).isFalse();
        assertThat(number("select count(*) from device_spans")).isEqualTo(2 * 51_001);
        assertThat(history(restarted, last)).hasSize(2);
    }

    @ParameterizedTest
    @EnumSource
    void historyHasWhatIsStoredAfterAnyWritesOfTwoNodesAndTheIndexGoesWithTheLastReading(Engine engine) {
        open(engine);
        List<JdbcStorage> nodes =
                List.of(storage, JdbcStorage.builder(pools.open(url)).build());
        List<DeviceId> devices = Stream.of("a", "b", "c").map(DeviceId::of).toList();
        var random = new SplittableRandom(engine.ordinal());
        LongSupplier anyTime = () -> START_MS + random.nextInt(4) * 20 * DAY + random.nextInt(30) * HOUR;

        for (int step = 0; step < 80; step++) {
            JdbcStorage node = nodes.get(random.nextInt(2));
            DeviceId device = devices.get(random.nextInt(3));
            long position = node.feeds().describe(FeedName.READINGS).lastPosition();
            long timeMs = anyTime.getAsLong();
            switch (random.nextInt(12)) {
                case 0 -> erase(node, device);
                case 1 -> deletePeriod(node, device, timeMs, timeMs + random.nextInt(600) * HOUR);
                case 2 -> node.housekeeping().deleteReadings(Math.max(0, position - random.nextInt(9)), Fence.NONE);
                case 3 -> execute("update ledger set indexed_to = 0");
                case 4, 5, 6 -> node.history().maintain(Fence.NONE);
                default ->
                    store(
                            node,
                            Stream.generate(() -> reading(device.value(), anyTime.getAsLong()))
                                    .limit(5));
            }
            assertThat(history(node, device))
                    .as("after step %d", step)
                    .isEqualTo(node.history().after(0, PageLimit.FULL).stream()
                            .sorted(Comparator.comparing(Reading::historyCursor))
                            .map(Reading::message)
                            .filter(message -> message.device().equals(device))
                            .toList());
        }

        storage.housekeeping().deleteReadings(10_000, Fence.NONE);
        for (int step = 0; storage.history().maintain(Fence.NONE); step++) {
            assertThat(step).isLessThan(5);
        }
        assertThat(number("select count(*) from device_spans") + number("select count(*) from time_spans"))
                .isZero();
    }

    private void open(Engine engine) {
        url = engine.newDatabase(folder.resolve("weir.db"));
        storage = JdbcStorage.builder(pools.open(url)).build();
        storage.migrate();
    }

    private static Stream<Long> times(long everyMs, int count) {
        return LongStream.range(0, count).mapToObj(n -> START_MS - n * everyMs);
    }

    private static Message reading(String device, long timeMs) {
        return Message.timed(DeviceId.of(device), "", timeMs, Payload.json("1"));
    }

    private static Settlement settlement(JdbcStorage node, Stream<Message> toStore, List<Quarantined> toQuarantine) {
        long version = node.deduplication().checkpoint().version();
        List<Arrival> arrivals =
                toStore.map(message -> new Arrival(message, START_MS, true)).toList();
        return Settlement.of(version, new BatchId(version, 1), arrivals, toQuarantine, START_MS);
    }

    private static void store(JdbcStorage node, Stream<Message> messages) {
        node.deduplication().store(settlement(node, messages, List.of()), Fence.NONE);
    }

    private void quarantine(Stream<Message> messages) {
        List<Quarantined> held = messages.map(message ->
                        new Quarantined(new Arrival(message, START_MS, false), QuarantineReason.UNKNOWN_DEVICE, ""))
                .toList();
        storage.deduplication().store(settlement(storage, Stream.of(), held), Fence.NONE);
    }

    private static List<Message> history(JdbcStorage node, DeviceId device) {
        return node.history().read(HistoryQuery.all(device), PageLimit.FULL).stream()
                .map(Reading::message)
                .toList();
    }

    private static void erase(JdbcStorage node, DeviceId device) {
        node.erasures().begin(device, NOTHING, 0, START_MS);
        sweep(node, device);
    }

    private static void deletePeriod(JdbcStorage node, DeviceId device, long firstMs, long lastMs) {
        node.erasures().beginPeriod(device, firstMs, lastMs, NOTHING, START_MS);
        sweep(node, device);
    }

    private static void sweep(JdbcStorage node, DeviceId device) {
        for (int step = 0; !node.erasures().pending().get(device).swept(); step++) {
            assertThat(step).isLessThan(100);
            node.erasures().sweep(device, Fence.NONE);
        }
    }

    private void execute(String sql) {
        storage.storeDatabase().update(transaction -> transaction.sql().execute(sql));
    }

    private long number(String query) {
        return storage.storeDatabase()
                .read(transaction -> transaction.sql().fetchSingle(query).get(0, long.class));
    }

    private static long number(DataSource source, String query) {
        try (Connection connection = source.getConnection();
                ResultSet row = connection.createStatement().executeQuery(query)) {
            row.next();
            return row.getLong(1);
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }
}
