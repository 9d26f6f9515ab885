package dev.weir.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.bootstrap.server.Server;
import dev.weir.testkit.JavaProcess;
import dev.weir.testkit.Ports;
import dev.weir.testkit.Prerequisite;
import dev.weir.testkit.postgresql.PgBouncer;
import dev.weir.testkit.postgresql.PostgreSqlServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The server and its commands on PostgreSQL, where that differs from the other engines. */
class PostgreSqlStoreTest {
    private final PostgreSqlServer database = PostgreSqlServer.shared();

    @TempDir
    Path data;

    @Test
    void anAdministratorRunsTheSqlAndARoleThatCannotChangeTheSchemaServes() throws Exception {
        String owner = database.newDatabase();
        String db = owner.replace("user=postgres", "user=no_ddl");
        database.execute("CREATE ROLE no_ddl LOGIN");
        try (Connection admin = DriverManager.getConnection(owner);
                Statement sql = admin.createStatement()) {
            Outcome.of("migrate", "--db", db, "--data", data).assertFailed(1, "permission denied for schema public");

            sql.execute(
                    Outcome.of("migrate", "--sql", "--db", db, "--data", data).out());
            sql.execute("GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO no_ddl");
        }

        try (Server server = Servers.start(data, "--db", db, "--schema", "validate")) {
            assertStores(Api.of(server), 1);
        }
    }

    @Test
    void theServerStoresBehindPgBouncer() throws Exception {
        try (var bouncer = new PgBouncer(database);
                Server server = Servers.start(data, "--db", bouncer.inFrontOf(database.newDatabase()))) {
            assertStores(Api.of(server), 12);
        }
    }

    @Test
    void aWrongDatabaseIsNoStore() {
        Outcome.of("export", "--db", database.url("typo"), "--data", data)
                .assertFailed(1, "no store here", "PostgreSQL, database typo does not exist");
        Outcome.of("export", "--db", database.newSchema(), "--data", data).assertFailed(1, "no store here");
    }

    @Test
    void anUnreachableServerIsOneLine() {
        int port = Ports.free();

        Servers.failToServe(data, "--db", "jdbc:postgresql://127.0.0.1:" + port + "/weir?user=a&password=b")
                .assertFailed(1, "the database failed", "127.0.0.1:" + port);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "postgres://weir:secret@127.0.0.1/weir",
                "jdbc:sqlite:weir.db",
                "jdbc:postgresql://127.0.0.1?password=secret",
                "jdbc:postgresql://weir:secret@127.0.0.1/weir",
                "jdbc:postgresql://127.0.0.1:port/weir"
            })
    void aWrongUrlIsAnsweredWithTheRightShape(String url) {
        Servers.failToServe(data, "--db", url).assertFailed(2, "must look like jdbc:postgresql://HOST:PORT/DATABASE");
    }

    @Test
    void theManualsUrlTakesOnlyTlsFromTheServerThatItNames() throws Exception {
        Matcher manual = Pattern.compile("'jdbc:postgresql://db.example/weir\\?user=weir&password=secret(.*=)/etc/")
                .matcher(Files.readString(Page.ROOT.resolve("docs/storage.md")));
        assertThat(manual.find()).isTrue();
        Path certificate = certify("server");
        String verifying = manual.group(1);

        Outcome.of("migrate", "--data", data, "--db", database.newSchema() + verifying + certificate)
                .assertFailed(1, "does not support SSL");
        try (var tls = PostgreSqlServer.start()) {
            tls.kill();
            tls.restart(
                    "ssl=on",
                    "ssl_cert_file=" + tls.write("server.crt", Files.readString(certificate)),
                    "ssl_key_file=" + tls.write("server.key", Files.readString(data.resolve("server.key"))));
            String url = tls.newSchema() + verifying;

            Outcome.of("migrate", "--data", data, "--db", url + certify("stranger"))
                    .assertFailed(1, "SSL error");
            Outcome.of("migrate", "--data", data, "--db", url.replace("127.0.0.1", "localhost") + certificate)
                    .assertFailed(1, "could not be verified");
            assertThat(new Shell("--data", data, "--db", url + certificate).out("migrate"))
                    .contains("up to date: PostgreSQL, database postgres");
        }
    }

    private Path certify(String name) throws Exception {
        var command = new ArrayList<>(List.of(
                Prerequisite.program("openssl", "TLS to PostgreSQL", "openssl").toString()));
        command.addAll(List.of(("req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=%1$s"
                        + " -addext subjectAltName=IP:127.0.0.1 -keyout %1$s.key -out %1$s.pem")
                .formatted(name)
                .split(" ")));
        try (JavaProcess openssl = JavaProcess.start(new ProcessBuilder(command).directory(data.toFile()))) {
            assertThat(openssl.awaitExit()).as(openssl.output()).isZero();
        }
        return data.resolve(name + ".pem");
    }

    private static void assertStores(Api api, int readings) throws Exception {
        api.admin("PUT", "/devices/meter", "{}");
        for (int i = 0; i < readings; i++) {
            assertThat(api.postReading("meter", "r" + i, "{}")).isEqualTo(202);
        }
        await().until(() -> api.get("/feeds/readings").size() == readings);
    }
}
