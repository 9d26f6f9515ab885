package dev.weir.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.zaxxer.hikari.HikariDataSource;
import dev.weir.adapters.jdbc.JdbcStorage;
import dev.weir.adapters.jdbc.pooled.SqliteFolder;
import dev.weir.application.Weir;
import dev.weir.bootstrap.server.Server;
import dev.weir.bootstrap.store.Store;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.feed.Cursor;
import dev.weir.domain.feed.Event;
import dev.weir.domain.feed.FeedKind;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.testkit.fault.FaultyStorage;
import dev.weir.testkit.fault.Gate;
import java.lang.reflect.Proxy;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What goes wrong with feeds in the field, where the store has a part in it. */
@ParameterizedClass
@EnumSource(StoreKind.class)
class FeedCasesTest {
    private static final FeedName ORDERS = FeedName.of("orders");
    private static final FeedName STOCK = FeedName.of("stock");
    private static final DeviceId METER = DeviceId.of("meter-17");

    private final ExecutorService background = Executors.newCachedThreadPool();

    @Parameter
    StoreKind kind;

    @TempDir
    Path data;

    private String db;
    private Server server;
    private Api api;
    private FeedReads reads;

    private void serve(Object... flags) throws Exception {
        db = kind == StoreKind.SQLITE ? null : kind.newDatabase();
        server = Servers.start(data, withStore(flags));
        api = Api.of(server);
        reads = new FeedReads(api);
        server.weir().feeds().create(ORDERS, FeedKind.EVENT);
        server.weir().feeds().create(STOCK, FeedKind.STATE);
    }

    private Object[] withStore(Object... arguments) {
        return Stream.concat(Arrays.stream(arguments), db == null ? Stream.empty() : Stream.of("--db", db))
                .toArray();
    }

    private String jdbcUrl() {
        return db != null ? db : "jdbc:sqlite:" + new SqliteFolder(data).storeFile() + "?busy_timeout=30000";
    }

    private void sql(String... statements) throws SQLException {
        try (Connection connection = DriverManager.getConnection(jdbcUrl());
                Statement statement = connection.createStatement()) {
            for (String text : statements) {
                statement.execute(text);
            }
        }
    }

    @AfterEach
    void stop() {
        background.shutdownNow();
        if (server != null) {
            server.close();
        }
    }

    private static Event event(Object id, String subject) {
        return Event.of("test", "" + id, "plain", subject, Payload.json("{}"));
    }

    private Cursor append(FeedName feed, Event... events) {
        return server.weir().feeds().append(feed, List.of(events)).end();
    }

    private List<String> ids(String path) throws Exception {
        return api.get(FeedReads.resolve(path)).findValuesAsText("originid");
    }

    private void compactStock() throws Exception {
        assertThat(api.admin("POST", "/feeds/stock/compact", "").statusCode()).isEqualTo(200);
    }

    @Test
    void aWriterThatIsHeldBeforeItsCommitIsNotOvertaken() throws Exception {
        serve();
        var commit = new Phaser(2);
        try (HikariDataSource slow = holdingCommits(commit)) {
            var neighbour = JdbcStorage.builder(slow).build().feeds();
            Future<?> held = background.submit(
                    () -> neighbour.append(ORDERS, List.of(event("held", "a")), System.currentTimeMillis()));
            commit.arriveAndAwaitAdvance();
            var second = new Thread(() -> append(ORDERS, event("second", "b")));
            second.start();
            await().until(() ->
                    !second.isAlive() || Arrays.toString(second.getStackTrace()).contains("FeedRows.lock"));

            var meanwhile = reads.fetch("orders");
            commit.arriveAndDeregister();
            held.get();
            second.join();

            assertThat(meanwhile.body()).isEqualTo("[]");
            assertThat(ids(FeedReads.next(meanwhile))).containsExactly("held", "second");
        }
    }

    /** Before a commit it meets the test twice: to say that it is there, and to be let go. */
    private HikariDataSource holdingCommits(Phaser commit) {
        var pool = new HikariDataSource() {
            @Override
            public Connection getConnection() throws SQLException {
                Connection real = super.getConnection();
                Class<?>[] types = {Connection.class};
                return (Connection) Proxy.newProxyInstance(getClass().getClassLoader(), types, (self, method, args) -> {
                    if (method.getName().equals("commit")) {
                        commit.arriveAndAwaitAdvance();
                        commit.arriveAndAwaitAdvance();
                    }
                    return method.invoke(real, args);
                });
            }
        };
        pool.setJdbcUrl(jdbcUrl());
        pool.setMaximumPoolSize(1);
        return pool;
    }

    @Test
    void tenPagesCompactedAwayBehindACursorLeaveTheSurvivorsInTheNextOne() throws Exception {
        serve();
        Cursor cursor = append(STOCK, event(0, "s0"));
        append(
                STOCK,
                IntStream.rangeClosed(1, 10_000)
                        .mapToObj(n -> event(n, "s" + n % 2))
                        .toArray(Event[]::new));

        compactStock();

        assertThat(ids("stock?lastEventId=" + cursor.text())).containsExactly("9999", "10000");
    }

    @Test
    void aSlowReaderSeesTheDeleteAndARetriedAppendDoesNotUndoIt() throws Exception {
        serve();
        Cursor cursor = append(STOCK, event(1, "bolts"));
        append(STOCK, event(2, "bolts"), Event.tombstone("test", "3", "plain", "bolts"));
        compactStock();

        append(STOCK, event(2, "bolts"));

        JsonNode rest = api.get("/feeds/stock?lastEventId=" + cursor.text());
        assertThat(rest)
                .singleElement()
                .satisfies(entry -> assertThat(entry.path("method").asText()).isEqualTo("DELETE"));
        assertThat(api.get("/feeds/stock")).isEqualTo(rest);
    }

    @Test
    void oneConcurrentWorkloadLooksTheSameInAllFourWays() throws Exception {
        serve("--unknown-devices", "register");
        int each = 60;
        int all = 4 * each;
        var ways = new ArrayList<Future<List<JsonNode>>>();
        for (String feed : List.of("readings", "orders")) {
            ways.add(background.submit(() -> reads.poll(feed + "?limit=7", all)));
            ways.add(background.submit(() -> reads.poll(feed + "?timeout=5000", all)));
            ways.add(background.submit(() -> reads.stream(feed, all)));
            ways.add(background.submit(() -> reads.atom(feed + ".atom", all)));
        }
        var writers = new ArrayList<Future<?>>();
        for (String writer : List.of("a", "b", "c", "d")) {
            writers.add(background.submit(() -> {
                for (int n = 0; n < each; n++) {
                    assertThat(api.postReading(writer, writer + n, "1")).isEqualTo(202);
                    append(ORDERS, event(writer + n, writer));
                }
                return null;
            }));
        }

        for (Future<?> writer : writers) {
            writer.get();
        }
        for (int way = 0; way < ways.size(); way++) {
            assertThat(ways.get(way).get())
                    .hasSize(all)
                    .containsExactlyElementsOf(api.get(way < 4 ? "/feeds/readings" : "/feeds/orders"));
        }
    }

    @Test
    void aDeviceErasedWhileASettlerHoldsItsBatchDoesNotComeBack() throws Exception {
        serve("--roles", "receive,feeds");
        server.weir().devices().register(METER);
        assertThat(api.postReading("meter-17", "stored", "1")).isEqualTo(202);
        Outcome.of(withStore("settle", "--once", "--data", data));
        assertThat(api.get("/feeds/latest").findValuesAsText("messageid")).containsExactly("stored");
        assertThat(api.postReading("meter-17", "in hand", "2")).isEqualTo(202);
        try (Store store = Store.at(data, db)) {
            var faulty = new FaultyStorage(store.storage());
            try (Weir settler = Weir.builder(faulty).build();
                    Gate gate = faulty.once("deduplication.store", new Gate())) {
                Future<?> settling = background.submit(settler::settle);
                gate.awaitCall();

                assertThat(api.admin("DELETE", "/devices/meter-17", "").statusCode())
                        .isEqualTo(202);
                server.weir().keepHouse();
                gate.open();
                settling.get();
                settler.keepHouse();
            }
        }

        assertThat(api.get("/feeds/readings")).isEmpty();
        assertThat(api.get("/devices/meter-17/readings")).isEmpty();
        assertThat(api.get("/quarantine")).isEmpty();
        assertThat(api.count("backlog")).isZero();
        for (String feed : List.of("/feeds/latest", "/feeds/devices")) {
            assertThat(api.get(feed))
                    .extracting(entry -> entry.path("method").asText())
                    .containsExactly("DELETE");
        }
    }

    @Test
    void aCursorFromBeforeARestoreIsGoneAlsoOnceTheFeedHasGrownPastIt() throws Exception {
        serve();
        append(ORDERS, event("backed up", "a"));
        String after = "/feeds/orders?lastEventId="
                + append(ORDERS, event("lost", "a")).text();
        sql("delete from events where position = 2", "update feeds set last_position = 1 where name = 'orders'");
        assertThat(api.admin("GET", after, "").body()).contains("410", "past the end");

        Outcome renewal = Outcome.of(withStore("renew-epochs", "--data", data));
        append(ORDERS, event("new", "a"));

        assertThat(renewal.out()).startsWith("renewed 5 feeds");
        assertThat(api.admin("GET", after + "&timeout=5000", "").body()).contains("410", "restored");
        assertThat(ids("orders")).containsExactly("backed up", "new");
    }

    @Test
    void aFilterFindsItsOneMatchInAMillionEntriesInOneRequest() throws Exception {
        serve();
        String numbers = switch (kind) {
            case SQLITE ->
                "(with recursive n(seq) as (select 1 union all select seq + 1 from n limit 1000000) select seq from n)";
            case MARIADB -> "seq_1_to_1000000";
            case POSTGRESQL -> "generate_series(1, 1000000) as seq";
        };
        sql(
                "insert into events (feed, position, appended_at, source, event_id, type, tombstone, payload_bytes)"
                        + " select 'orders', seq, " + System.currentTimeMillis() + ", 's', 'e', 'plain', false, 0 from "
                        + numbers,
                "update feeds set last_position = 1000000 where name = 'orders'");
        append(ORDERS, Event.of("test", "needle", "rare", "n", Payload.json("1")));

        assertThat(ids("orders?type=rare")).containsExactly("needle");
        assertThat(ids("orders?subject=n&timeout=1")).containsExactly("needle");
    }

    @Test
    void latestIsTheNewestOfABacklogAndNotATimeYearsAhead() throws Exception {
        serve("--unknown-devices", "register");
        long nowMs = System.currentTimeMillis();
        DeviceId hasty = DeviceId.of("hasty");
        Payload payload = Payload.json("1");
        for (int time : new int[] {4, 1, 3, 2}) {
            server.weir()
                    .receive(Message.timed(METER, "" + time, time, payload))
                    .join();
        }
        server.weir()
                .receive(Message.timed(
                        hasty, "ahead", nowMs + Duration.ofDays(8 * 365).toMillis(), payload))
                .join();
        reads.poll("latest?subject=hasty&timeout=5000", 1);

        server.weir().receive(Message.timed(hasty, "sane", nowMs, payload)).join();

        assertThat(reads.poll("readings?timeout=5000", 6))
                .extracting(entry -> entry.get("messageid").asText())
                .containsExactly("4", "1", "3", "2", "ahead", "sane");
        await().untilAsserted(() -> assertThat(api.get("/feeds/latest").findValuesAsText("messageid"))
                .containsExactly("4", "sane"));
    }

    @Test
    void devicesAndPublishersSendTheSameCloudEvents() throws Exception {
        serve("--unknown-devices", "register");
        String start = "{\"specversion\": \"1.0\", \"source\": \"meter-17\", \"type\": \"t\", ";

        for (String path : List.of("/events", "/feeds/orders")) {
            assertThat(api.admin("POST", path, start + "\"id\": 1}").body()).contains("400", "id must be a string");
            assertThat(api.admin("POST", path, start + "\"id\": \"1\", \"time\": \"2026-03-01T10:00Z\"}")
                            .body())
                    .contains("400", "RFC 3339");
            assertThat(api.admin("POST", path, start + "\"id\": \"1\", \"data\": null}")
                            .statusCode())
                    .isBetween(200, 202);
        }

        for (String feed : List.of("readings", "orders")) {
            assertThat(api.get("/feeds/" + feed + "?timeout=30000"))
                    .singleElement()
                    .satisfies(entry -> assertThat(entry.path("data").isNull()).isTrue());
        }
    }

    @Test
    void aCorruptRowIsAServerErrorOnEachRouteThatReadsIt() throws Exception {
        serve();
        sql("UPDATE feeds SET name = 'Not a name' WHERE name = 'stock'");
        String token = "{\"name\": \"web\", \"read\": \"orders\"}";
        api.admin("POST", "/tokens", token);
        sql("UPDATE tokens SET name = 'not a name'");

        assertThat(List.of(
                        api.admin("GET", "/feeds", ""),
                        api.admin("PUT", "/feeds/audit", "{\"kind\": \"state\"}"),
                        api.admin("GET", "/tokens", ""),
                        api.admin("POST", "/tokens", token)))
                .map(HttpResponse::statusCode)
                .containsOnly(500);
    }

    @Test
    void atomAddressesOutlastARestartAndARestoredPositionGetsANewId() throws Exception {
        serve();
        append(
                ORDERS,
                IntStream.rangeClosed(1, 350).mapToObj(n -> event(n, "a")).toArray(Event[]::new));
        String archive = inAtom("prev-archive\".*?href=\"(.*?)\"");
        append(ORDERS, event("lost", "a"));
        String lostId = inAtom("<entry><id>(.*?)</id>");
        server.close();
        sql("DELETE FROM events WHERE position = 351", "UPDATE feeds SET last_position = 350 WHERE name = 'orders'");

        server = Servers.start(data, withStore());
        api = Api.of(server);
        append(ORDERS, event("new", "a"));

        assertThat(server.weir().feeds().end(ORDERS).position()).isEqualTo(351);
        assertThat(inAtom("prev-archive\".*?href=\"(.*?)\"")).isEqualTo(archive);
        assertThat(api.admin("GET", FeedReads.resolve(archive), "").statusCode())
                .isEqualTo(200);
        assertThat(inAtom("<entry><id>(.*?)</id>")).isNotEqualTo(lostId);
    }

    private String inAtom(String pattern) throws Exception {
        String xml = api.admin("GET", "/feeds/orders.atom", "").body();
        return Pattern.compile(pattern)
                .matcher(xml)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }
}
