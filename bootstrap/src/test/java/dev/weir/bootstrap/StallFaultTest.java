package dev.weir.bootstrap;

import dev.weir.testkit.mariadb.MariaDbServer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@RealFaults
class StallFaultTest {

    private static final List<List<String>> LAST_WORDS = List.of(
            // The lock that all settling needs stays with a connection that is never heard from again.
            List.of("update `ledger`"),
            // Messages are staged, or readings stored, and Weir does not learn of it.
            List.of("insert into `staging`", "COMMIT"),
            List.of("insert into `readings`", "COMMIT"));

    @Test
    void weirRidesOutDatabaseConnectionsThatFallSilentForGood(@TempDir Path data) throws Exception {
        MariaDbServer database = MariaDbServer.shared();
        try (var relay = new Relay(database.port())) {
            String url = database.newDatabase().replace(":" + database.port() + "/", ":" + relay.port() + "/");
            // The relay listens for a statement's text, which a cache would send only once.
            url += "&cachePrepStmts=false&socketTimeout=2000&connectTimeout=1000";
            try (var weir = new ServerUnderLoad(data, "--db", url)) {
                for (int round = 0; round < Load.ROUNDS; round++) {
                    List<String> texts = LAST_WORDS.get(round % LAST_WORDS.size());
                    weir.rideOut(() -> relay.stallAfter(texts), relay::resume);
                    relay.closeStalled();
                }
                weir.assertEachReadingIsStoredOnce("stalled connections");
            }
        }
    }
}
