package dev.weir.adapters.jdbc;

import static dev.weir.testkit.ManualClock.START_MS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.failure.StorageException;
import dev.weir.domain.feed.Cursor;
import dev.weir.domain.feed.CursorGoneException;
import dev.weir.domain.feed.Feed;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.lease.Fence;
import dev.weir.domain.message.Arrival;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.domain.reading.HistoryQuery;
import dev.weir.domain.reading.PageLimit;
import dev.weir.domain.reading.QuarantineReason;
import dev.weir.domain.reading.Reading;
import dev.weir.domain.reading.Settlement;
import dev.weir.domain.reading.Tally;
import dev.weir.domain.staging.BatchId;
import dev.weir.domain.staging.Watermark;
import dev.weir.domain.storage.Storage;
import dev.weir.testkit.contract.StorageContract;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ports' contracts, and what only a SQL database can show. */
abstract class JdbcContract implements StorageContract {
    private static final DeviceId METER = DeviceId.of("meter");

    final Pools pools = new Pools();

    @TempDir
    Path folder;

    private String url;
    private DataSource source;
    private volatile JdbcStorage storage;

    abstract String newDatabase();

    /** Returns a trigger that rejects each reading whose message id is "bad". */
    abstract String rejectingTrigger(String table);

    String droppingTrigger() {
        return "drop trigger picky";
    }

    DataSource connect(String jdbcUrl) {
        return pools.open(jdbcUrl);
    }

    JdbcStorage.Builder configure(JdbcStorage.Builder builder) {
        return builder;
    }

    String prefix() {
        return "";
    }

    @BeforeEach
    void create() {
        url = newDatabase();
        reopen();
    }

    @AfterEach
    void close() {
        pools.close();
    }

    @Override
    public void reopen() {
        pools.close();
        source = connect(url);
        storage = configure(JdbcStorage.builder(source).tablePrefix(prefix())).build();
        storage.migrate();
    }

    @Override
    public Storage storage() {
        return storage;
    }

    @Test
    void aReadingThatTheDatabaseRejectsIsQuarantinedAndTheRestGoOn() throws SQLException {
        execute(rejectingTrigger(prefix() + "readings"));
        Message badKeyed = Message.keyed(METER, "bad", Payload.json("{}"));

        Tally tally = settle(timed("1"), timed("bad"), timed("2"), timed("1"), badKeyed, timed("3"));

        assertThat(tally).isEqualTo(new Tally(3, 1, 2, 0, 0));
        assertThat(storage.quarantine().list(null, 10)).singleElement().satisfies(group -> {
            assertThat(group.reason()).isEqualTo(QuarantineReason.UNSTORABLE);
            assertThat(group.detail()).contains("no bad ones");
        });
        var held = new TreeMap<Long, Arrival>();
        storage.quarantine()
                .read(METER, 0, PageLimit.FULL)
                .forEach(item -> held.put(item.number(), item.quarantined().arrival()));
        assertThat(storage.quarantine().release(METER, held, START_MS)).isEqualTo(Tally.ZERO);

        execute(droppingTrigger());
        assertThat(storage.quarantine().release(METER, held, START_MS)).isEqualTo(new Tally(2, 0, -2, 0, 0));
        assertThat(storage.deduplication().totals()).isEqualTo(new Tally(5, 1, 0, 0, 0));
    }

    @Test
    void aMissingTableIsAnOutageAndQuarantinesNothing() throws SQLException {
        execute("drop table " + prefix() + "device_spans");

        assertThatThrownBy(() -> settle(timed("1")))
                .isInstanceOf(StorageException.class)
                .hasMessageContaining("device_spans");
        assertThat(storage.deduplication().totals()).isEqualTo(Tally.ZERO);
        assertThat(query("select count(*) from " + prefix() + "readings")).isEqualTo("0");
    }

    @Test
    void aReadingIsAPlainRow() throws SQLException {
        settle(timed("42"));

        assertThat(query("select payload from " + prefix() + "readings where device = 'meter' and message_id = '42'"
                        + " and reading_time = " + START_MS))
                .isEqualTo("{\"kwh\":1.50}");
    }

    @Test
    void aCounterThatWasSetBackCannotMakeNewReadingsPassForDuplicates() throws SQLException {
        settle(timed("1"), timed("2"));
        execute("update " + prefix() + "feeds set last_position = 0");

        assertThat(settle(timed("3"), timed("4"))).isEqualTo(new Tally(2, 0, 0, 0, 0));
    }

    @Test
    void historyAndErasureCrossMoreBucketsThanOneQuerySeeks() {
        long hourMs = Duration.ofHours(1).toMillis();
        var messages = new ArrayList<Message>();
        for (int hour = 0; hour < 1200; hour++) {
            DeviceId device = hour == 0 || hour == 1199 ? METER : DeviceId.of("other");
            messages.add(Message.timed(device, "", START_MS + hour * hourMs, Payload.json("{}")));
        }
        settle(messages.toArray(Message[]::new));
        HistoryQuery all = HistoryQuery.all(METER);

        Reading first = storage.history().read(all, PageLimit.of(1)).get(0);
        assertThat(storage.history().read(all.following(first), PageLimit.FULL))
                .extracting(Reading::message)
                .containsExactly(messages.get(1199));

        storage.erasures().begin(METER, Watermark.of(List.of()), 0, START_MS);
        await().pollInterval(Duration.ofMillis(1)).until(() -> {
            storage.erasures().sweep(METER, Fence.NONE);
            return storage.erasures().pending().get(METER).swept();
        });
        assertThat(storage.deduplication().totals()).isEqualTo(new Tally(1198, 0, 0, 2, 0));
    }

    @Test
    void aBucketIsForgottenWithItsLastReadingAndFoundAgainWithTheNext() throws SQLException {
        String buckets = "select count(*) from " + prefix() + "time_buckets";
        DeviceId brokenClock = DeviceId.of("broken-clock");
        settle(
                timed("1"),
                timed("2"),
                Message.timed(brokenClock, "", START_MS, Payload.json("{}")),
                Message.timed(brokenClock, "", START_MS / 2, Payload.json("{}")));
        assertThat(query(buckets)).isEqualTo("2");

        storage.erasures().begin(brokenClock, Watermark.of(List.of()), 0, START_MS);
        storage.erasures().sweep(brokenClock, Fence.NONE);
        storage.housekeeping().deleteReadings(1, Fence.NONE);
        assertThat(query(buckets)).isEqualTo("1");
        assertThat(storage.history().read(HistoryQuery.all(METER), PageLimit.FULL))
                .hasSize(1);

        storage.housekeeping().deleteReadings(2, Fence.NONE);
        assertThat(query(buckets)).isEqualTo("0");

        settle(timed("3"));
        assertThat(storage.history().read(HistoryQuery.all(METER), PageLimit.FULL))
                .hasSize(1);
    }

    @Test
    void aRestoreUnderARunningNodeEndsJustTheCursorsThatPassedWhatItLost() throws SQLException {
        JdbcStorage neighbour =
                configure(JdbcStorage.builder(source).tablePrefix(prefix())).build();
        List<String> tables = List.of("readings", "feeds", "timelines", "devices", "device_revisions");
        settle(timed("1"));
        Cursor kept = storage.feeds().describe(FeedName.READINGS).end();
        for (String table : tables) {
            execute("create table backup_" + table + " as select * from " + prefix() + table);
        }
        JdbcStorage first = storage;
        storage = neighbour;
        settle(timed("2"));
        Cursor lost = storage.feeds().describe(FeedName.READINGS).end();
        neighbour.registry().save(METER, device -> device.withName("lost"), START_MS);
        neighbour.registry().refresh();

        for (String table : tables) {
            execute("delete from " + prefix() + table);
            execute("insert into " + prefix() + table + " select * from backup_" + table);
        }
        for (JdbcStorage node : List.of(first, neighbour)) {
            storage = node;
            settle(timed("new from " + node));
        }

        Feed feed = storage.feeds().describe(FeedName.READINGS);
        LongUnaryOperator ends = timeline -> storage.feeds().timelineEnd(FeedName.READINGS, timeline);
        feed.check(kept, ends);
        assertThatThrownBy(() -> feed.check(lost, ends))
                .isInstanceOf(CursorGoneException.class)
                .hasMessageContaining("restored");
        neighbour.registry().refresh();
        assertThat(neighbour.registry().findAll(Set.of(METER))).isEmpty();
    }

    @Test
    void aSchemaNewerThanTheProgramIsRefused() throws SQLException {
        execute("insert into " + prefix() + "store_migrations (installed_rank, version, description, type, script,"
                + " checksum, installed_by, execution_time, success)"
                + " values (999, '999', 'later', 'SQL', 'V999__later.sql', 1, '', 1, true)");

        assertThatThrownBy(this::reopen)
                .isInstanceOf(StorageException.class)
                .hasMessage("the store schema is at version 999, which is newer than this program; upgrade Weir");
    }

    @Test
    void twoPrefixesShareADatabaseAndNothingElse() {
        JdbcStorage other = JdbcStorage.builder(source).tablePrefix("other_").build();
        other.migrate();

        settle(timed("1"));

        assertThat(other.deduplication().totals()).isEqualTo(Tally.ZERO);
        assertThat(other.feeds().describe(FeedName.READINGS).epoch())
                .isNotEqualTo(storage.feeds().describe(FeedName.READINGS).epoch());
    }

    private static Message timed(String id) {
        return Message.timed(METER, id, START_MS, Payload.json("{\"kwh\":1.50}"));
    }

    private Tally settle(Message... messages) {
        List<Arrival> arrivals = Stream.of(messages)
                .map(message -> new Arrival(message, START_MS, true))
                .toList();
        long version = storage.deduplication().checkpoint().version();
        var settlement = Settlement.of(version, new BatchId(version, 1), arrivals, List.of(), START_MS);
        return storage.deduplication().store(settlement, Fence.NONE).orElseThrow();
    }

    private void execute(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private String query(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                ResultSet rows = connection.createStatement().executeQuery(sql)) {
            assertThat(rows.next()).isTrue();
            return rows.getObject(1) instanceof byte[] bytes ? new String(bytes, UTF_8) : rows.getString(1);
        }
    }
}
