package dev.weir.adapters.jdbc;

import static dev.weir.testkit.ManualClock.START_MS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.lease.Fence;
import dev.weir.domain.message.Arrival;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.domain.reading.Settlement;
import dev.weir.domain.staging.BatchId;
import dev.weir.testkit.postgresql.PostgreSqlServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The view, and the SQL of the manual's page on history. */
class DeviceReadingsViewTest {
    private static final DeviceId METER = DeviceId.of("meter-17");
    private static final String PLANS = "Which queries use an index";
    private static final long FROM_MS = START_MS + 120_000;
    private static final long TO_MS = START_MS + 400_000;

    private final Pools pools = new Pools();

    @TempDir
    Path folder;

    @AfterEach
    void close() {
        pools.close();
    }

    @ParameterizedTest
    @EnumSource
    void aPayloadIsItsJsonTextOrElseNullAndNeverFailsTheQuery(Engine engine) throws SQLException {
        String url = engine.newDatabase(folder.resolve("weir.db"));
        List<String> json = List.of("{ \"b\": 12.50, \"a\": [] }", "21.5", "{\"unit\":\"°C é 📡 \uFFFD\"}");
        List<String> othersInHex = List.of(
                "",
                "00",
                "3100",
                "7b7d00ff",
                "ff00fe",
                "7b",
                "4e614e",
                "7b613a317d",
                "22b022",
                "22e4b822",
                "22c3a9a922");
        var payloads = new ArrayList<byte[]>();
        json.forEach(text -> payloads.add(text.getBytes(UTF_8)));
        othersInHex.forEach(hex -> payloads.add(HexFormat.of().parseHex(hex)));
        // The engines differ on these.
        Stream.of("\"\\u0000\"", "\"\\ud800\"", "1e9999999", "[".repeat(100_000) + "]".repeat(100_000))
                .forEach(text -> payloads.add(text.getBytes(UTF_8)));
        store(
                url,
                "iot_",
                payloads.stream()
                        .map(bytes -> Message.timed(METER, "", START_MS, Payload.of("application/json", bytes)))
                        .toList());

        List<String> found = column(url, "SELECT payload FROM iot_device_readings ORDER BY position");

        assertThat(found).hasSameSizeAs(payloads);
        assertThat(found.subList(0, json.size())).isEqualTo(json);
        assertThat(found.subList(json.size(), json.size() + othersInHex.size())).containsOnlyNulls();
        String member = engine == Engine.POSTGRESQL ? "payload::jsonb ->> 'b'" : "json_extract(payload, '$.b')";
        assertThat(column(url, "SELECT count(" + member + ") FROM iot_device_readings"))
                .containsExactly("1");
    }

    @ParameterizedTest
    @EnumSource
    void idsAreExactTextAndTimesAreInUtcWhateverTheSessionsZone(Engine engine) throws SQLException {
        String url = engine.newDatabase(folder.resolve("weir.db"));
        var messages = new ArrayList<Message>();
        for (long timeMs : List.of(START_MS + 7, -1L, 4_200_000_000_999L, Long.MIN_VALUE, Long.MAX_VALUE)) {
            for (String id : List.of("zähler", "Zähler", "zähler ", "zahler")) {
                messages.add(Message.timed(DeviceId.of(id), "", timeMs, Payload.json("1")));
            }
        }
        store(url, "", messages);
        String time = engine == Engine.POSTGRESQL
                ? "to_char(time AT TIME ZONE 'UTC', 'YYYY-MM-DD HH24:MI:SS.MS')"
                : "CAST(time AS CHAR)";

        try (Connection connection = DriverManager.getConnection(url);
                Statement sql = connection.createStatement()) {
            if (engine != Engine.SQLITE) {
                sql.execute(engine == Engine.MARIADB ? "SET time_zone = '+05:00'" : "SET TIME ZONE 'Asia/Tokyo'");
            }
            ResultSet rows = sql.executeQuery(
                    "SELECT device, " + time + " FROM device_readings WHERE device = 'zähler' ORDER BY position");
            var times = new ArrayList<String>();
            while (rows.next()) {
                assertThat(rows.getObject(1)).isEqualTo("zähler");
                times.add(rows.getString(2));
            }
            assertThat(times)
                    .containsExactly(
                            "2026-03-01 10:00:00.007",
                            "1969-12-31 23:59:59.999",
                            "2103-02-04 02:40:00.999",
                            null,
                            null);
        }
    }

    @ParameterizedTest
    @EnumSource
    void theManualsReadOnlyUserRunsItsQueriesWithTheIndexesThatItNames(Engine engine) throws Exception {
        String url = engine == Engine.POSTGRESQL
                ? PostgreSqlServer.shared().newDatabase()
                : engine.newDatabase(folder.resolve("weir.db"));
        storeAFleet(engine, url);
        List<String> blocks = sqlUnder(engine.name());
        String reader = readOnlyUser(engine, url, blocks.get(0));
        String panel = withRange(engine, blocks.get(blocks.size() - 1));
        String byBuckets = withRange(engine, sqlUnder(PLANS).get(0));

        assertThat(column(reader, panel)).map(Double::valueOf).containsExactly(2.5, 3.5, 4.5, 5.5, 6.5);
        assertThat(column(reader, byBuckets)).hasSize(7).startsWith("{\"kwh\":2.5}");
        assertThatThrownBy(() -> execute(reader, "DELETE FROM readings"))
                .hasMessageMatching("(?s).*(denied|readonly).*");
        if (engine != Engine.SQLITE) {
            assertThatThrownBy(() -> column(reader, "SELECT name FROM tokens")).hasMessageContaining("denied");
        }

        String seeksDevice = switch (engine) {
            case SQLITE -> "readings_identity \\(time_bucket=\\? AND device=\\?";
            case MARIADB -> "ref \\S+ readings_identity \\d+ \\S+time_bucket,const";
            case POSTGRESQL -> "Index Cond: \\(\\(time_bucket = \\S+\\) AND \\(device = ";
        };
        String seeksPosition = switch (engine) {
            case SQLITE -> "SEARCH r USING INTEGER PRIMARY KEY";
            case MARIADB -> "readings (range|eq_ref) \\S+ PRIMARY";
            case POSTGRESQL -> "Index Scan (using|on) readings_pkey";
        };
        assertThat(plan(engine, url, byBuckets)).containsPattern(seeksDevice).containsPattern(seeksPosition);
        assertThat(plan(engine, url, panel)).containsPattern(engine == Engine.MARIADB ? "readings ALL" : seeksDevice);
        assertThat(plan(engine, url, "SELECT * FROM device_readings WHERE position BETWEEN 5 AND 9"))
                .containsPattern(seeksPosition);
    }

    private void storeAFleet(Engine engine, String url) throws SQLException {
        var messages = new ArrayList<Message>();
        for (int minute = 0; minute < 60; minute++) {
            for (int device = 0; device < 200; device++) {
                var payload = Payload.json("{\"kwh\":" + minute + ".5}");
                messages.add(Message.timed(DeviceId.of("meter-" + device), "", START_MS + minute * 60_000L, payload));
            }
        }
        messages.add(Message.timed(METER, "", FROM_MS + 1, Payload.json("{\"kwh\":\"n/a\"}")));
        messages.add(Message.timed(METER, "", TO_MS, Payload.of("", new byte[] {0, -1})));
        store(url, "", messages);
        if (engine != Engine.SQLITE) {
            execute(url, engine == Engine.MARIADB ? "ANALYZE TABLE readings, time_buckets" : "ANALYZE");
        }
    }

    private String readOnlyUser(Engine engine, String url, String statements) throws SQLException {
        if (engine == Engine.SQLITE) {
            return "jdbc:sqlite:file:" + folder.resolve("weir.db") + "?mode=ro";
        }
        String database = url.replaceFirst(".*/(\\w+)\\?.*", "$1");
        for (String statement : statements.strip().split(";\\s*", 0)) {
            execute(url, statement.replace("weir.", database + "."));
        }
        return url.replaceFirst("\\?.*", "?user=grafana&password=secret");
    }

    /** Expands Grafana's macros and variables. */
    private static String withRange(Engine engine, String query) {
        String filter = engine == Engine.MARIADB
                ? "time BETWEEN FROM_UNIXTIME(%d) AND FROM_UNIXTIME(%d)".formatted(FROM_MS / 1000, TO_MS / 1000)
                : "time BETWEEN '%s' AND '%s'".formatted(Instant.ofEpochMilli(FROM_MS), Instant.ofEpochMilli(TO_MS));
        return query.replace("$__timeFilter(time)", filter)
                .replace("${__from}", Long.toString(FROM_MS))
                .replace("${__to}", Long.toString(TO_MS));
    }

    private static List<String> sqlUnder(String heading) throws IOException {
        String section = Files.readString(Path.of("../docs/history.md"))
                .split("(?i)\n### " + heading + "\n", 2)[1]
                .split("\n##", 2)[0];
        return Pattern.compile("(?s)```sql\n(.*?)```")
                .matcher(section)
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    private void store(String url, String prefix, List<Message> messages) {
        JdbcStorage storage =
                JdbcStorage.builder(pools.open(url)).tablePrefix(prefix).build();
        storage.migrate();
        List<Arrival> arrivals = messages.stream()
                .map(message -> new Arrival(message, START_MS, true))
                .toList();
        storage.deduplication().store(Settlement.of(0, new BatchId(1, 1), arrivals, List.of(), START_MS), Fence.NONE);
    }

    private static String plan(Engine engine, String url, String query) throws SQLException {
        return rows(url, (engine == Engine.SQLITE ? "EXPLAIN QUERY PLAN " : "EXPLAIN ") + query).stream()
                .map(row -> String.join(" ", row))
                .collect(Collectors.joining("\n"));
    }

    /** Returns the last column. */
    private static List<String> column(String url, String query) throws SQLException {
        return rows(url, query).stream().map(row -> row.get(row.size() - 1)).toList();
    }

    private static List<List<String>> rows(String url, String query) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement sql = connection.createStatement()) {
            if (url.startsWith("jdbc:mariadb")) {
                sql.execute("SET time_zone = '+00:00'");
            }
            ResultSet found = sql.executeQuery(query);
            var rows = new ArrayList<List<String>>();
            while (found.next()) {
                var row = new ArrayList<String>();
                for (int column = 1; column <= found.getMetaData().getColumnCount(); column++) {
                    row.add(found.getString(column));
                }
                rows.add(row);
            }
            return rows;
        }
    }

    private static void execute(String url, String statement) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement sql = connection.createStatement()) {
            sql.execute(statement);
        }
    }
}
