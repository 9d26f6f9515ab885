package dev.weir.bootstrap;

import dev.weir.testkit.mariadb.MariaDbServer;
import dev.weir.testkit.postgresql.PostgreSqlServer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@RealFaults
class StallFaultTest {

    private static final List<List<String>> STALLS_AFTER = List.of(
            // The lock that all settling needs stays with a connection that is never heard from again.
            List.of("update `ledger`"),
            // Messages are staged, or readings stored, and Weir does not learn of it.
            List.of("insert into `staging`", "COMMIT"),
            List.of("insert into `readings`", "COMMIT"));

    @TempDir
    Path data;

    // The relay listens for a statement's text, which a driver's cache would send only once.

    @Test
    void weirRidesOutConnectionsToMariaDbThatFallSilentForGood() throws Exception {
        MariaDbServer database = MariaDbServer.shared();
        String options = "&cachePrepStmts=false&socketTimeout=2000&connectTimeout=1000";
        stall(database.port(), database.newDatabase() + options, '`');
    }

    @Test
    void weirRidesOutConnectionsToPostgreSqlThatFallSilentForGood() throws Exception {
        PostgreSqlServer database = PostgreSqlServer.shared();
        String options = "&prepareThreshold=0&socketTimeout=2&connectTimeout=1&sslmode=disable";
        stall(database.port(), database.newDatabase() + options, '"');
    }

    private void stall(int port, String url, char quote) throws Exception {
        try (var relay = new Relay(port);
                var weir = new ServerUnderLoad(data, "--db", url.replace(":" + port + "/", ":" + relay.port() + "/"))) {
            for (int round = 0; round < Load.ROUNDS; round++) {
                List<String> texts = STALLS_AFTER.get(round % STALLS_AFTER.size()).stream()
                        .map(text -> text.replace('`', quote))
                        .toList();
                weir.rideOut(() -> relay.stallAfter(texts), relay::resume);
                relay.closeStalled();
            }
            weir.assertEachReadingIsStoredOnce("stalled connections");
        }
    }
}
