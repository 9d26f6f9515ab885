package dev.weir.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.awaitility.Awaitility.await;

import dev.weir.bootstrap.server.Server;
import dev.weir.client.feed.CursorStore;
import dev.weir.client.feed.FeedClient;
import dev.weir.client.feed.FeedEntry;
import dev.weir.testkit.JavaProcess;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The feed client with its cursor in a database, against a real server. */
class ReplicaTest {
    @TempDir
    Path folder;

    @Test
    void theExampleFollowsChangesAndDeletionsAndResynchronisesWithARebuiltFeed() throws Exception {
        String url = database(StoreKind.SQLITE);
        try (Server server = serveCustomers("first")) {
            put(server, "a", 1);
            put(server, "b", 2);
            try (JavaProcess example = replicate(server, url)) {
                awaitReplica(example, url, "a=1", "b=2");
                put(server, "a", 3);
                append(server, "b", "\"method\": \"DELETE\"");
                awaitReplica(example, url, "a=3");
            }
        }
        try (Server rebuilt = serveCustomers("second")) {
            put(rebuilt, "c", 4);
            try (JavaProcess example = replicate(rebuilt, url)) {
                awaitReplica(example, url, "c=4");
                assertThat(example.output()).containsOnlyOnce("resynchronise");
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void eachEntryTakesEffectOnceThoughTheHandlerFailsHalfWayThroughAPage(StoreKind kind) throws Exception {
        String url = database(kind);
        try (Server server = serveCustomers("data");
                Connection db = connect(url)) {
            for (String subject : List.of("a", "b", "c", "d", "e")) {
                put(server, subject, 1);
            }
            FeedClient client = FeedClient.builder(server.url(), "customers")
                    .token(server.adminToken())
                    .pageSize(2)
                    .build();
            CursorStore cursor = CursorStore.inDatabase(db, "copy");

            assertThatIllegalStateException()
                    .isThrownBy(() -> client.catchUp(cursor, entries -> copy(db, entries, "d")));
            assertThat(column(url, "SELECT subject FROM copied")).containsExactly("a", "b");
            client.catchUp(cursor, entries -> copy(db, entries, "none"));

            assertThat(column(url, "SELECT subject FROM copied")).containsExactly("a", "b", "c", "d", "e");
        }
    }

    @ParameterizedTest
    @EnumSource
    void ofTwoConsumersWithOneNameTheSecondToSaveIsRolledBack(StoreKind kind) throws Exception {
        String url = database(kind);
        try (Connection db = connect(url);
                Connection rivalDb = DriverManager.getConnection(url)) {
            CursorStore cursor = CursorStore.inDatabase(db, "copy");
            CursorStore rival = CursorStore.inDatabase(rivalDb, "copy");

            for (String position : List.of("first", "second")) {
                rival.save(position);
                execute(db, "INSERT INTO copied VALUES ('twice')");
                assertThatIOException().isThrownBy(() -> cursor.save(position)).withMessageContaining("cursor of copy");
                db.commit();
                assertThat(cursor.load()).contains(position);
            }

            assertThat(column(url, "SELECT subject FROM copied")).isEmpty();
            assertThat(CursorStore.inDatabase(db, "another").load()).isEmpty();
        }
    }

    private Server serveCustomers(String name) throws Exception {
        Server server = Servers.start(folder.resolve(name));
        HttpResponse<String> answer = Api.of(server).admin("PUT", "/feeds/customers", "{\"kind\": \"state\"}");
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(201);
        return server;
    }

    private static void put(Server server, String subject, int value) throws Exception {
        append(server, subject, "\"data\": " + value);
    }

    private static void append(Server server, String subject, String rest) throws Exception {
        String event = """
                {"specversion": "1.0", "id": "%s", "source": "shop", "type": "customer", "subject": "%s", %s}
                """.formatted(UUID.randomUUID(), subject, rest);
        String[] headers = {
            "Authorization", "Bearer " + server.adminToken(), "Content-Type", "application/cloudevents+json"
        };
        HttpResponse<String> answer = Api.of(server).send("POST", "/feeds/customers", event, headers);
        assertThat(answer.statusCode()).as(answer.body()).isBetween(200, 299);
    }

    private static JavaProcess replicate(Server server, String url) {
        var command = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                "../docs/examples/replica/Replicate.java",
                server.url().toString(),
                "customers",
                url);
        command.environment().put("WEIR_TOKEN", server.adminToken());
        return JavaProcess.start(command);
    }

    private static void awaitReplica(JavaProcess example, String url, String... rows) {
        await().atMost(Duration.ofSeconds(60))
                .ignoreExceptionsInstanceOf(SQLException.class)
                .failFast(() -> assertThat(example.handle().isAlive())
                        .as(example.output())
                        .isTrue())
                .untilAsserted(() -> assertThat(column(url, "SELECT subject || '=' || data FROM replica"))
                        .containsExactlyInAnyOrder(rows));
    }

    private String database(StoreKind kind) {
        return kind == StoreKind.SQLITE ? "jdbc:sqlite:" + folder.resolve("replica.db") : kind.newDatabase();
    }

    private static Connection connect(String url) throws SQLException {
        Connection db = DriverManager.getConnection(url);
        execute(db, "CREATE TABLE copied (subject VARCHAR(20))");
        db.setAutoCommit(false);
        return db;
    }

    private static void copy(Connection db, List<FeedEntry> entries, String failAt) throws SQLException {
        for (FeedEntry entry : entries) {
            String subject = entry.subject().orElseThrow();
            if (subject.equals(failAt)) {
                throw new IllegalStateException("the handler failed");
            }
            execute(db, "INSERT INTO copied VALUES ('" + subject + "')");
        }
    }

    private static void execute(Connection db, String sql) throws SQLException {
        try (Statement statement = db.createStatement()) {
            statement.execute(sql);
        }
    }

    private static List<String> column(String url, String query) throws SQLException {
        try (Connection db = DriverManager.getConnection(url);
                ResultSet rows = db.createStatement().executeQuery(query)) {
            var values = new ArrayList<String>();
            while (rows.next()) {
                values.add(rows.getString(1));
            }
            return values;
        }
    }
}
