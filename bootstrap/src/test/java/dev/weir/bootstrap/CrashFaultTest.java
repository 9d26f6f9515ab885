package dev.weir.bootstrap;

import dev.weir.testkit.mariadb.MariaDbServer;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@RealFaults
class CrashFaultTest {

    @TempDir
    Path data;

    @ParameterizedTest
    @EnumSource
    void killingWeirUnderLoadLosesNothingAndStoresNothingTwice(StoreKind store) throws Exception {
        try (var weir = new ServerUnderLoad(data, store.flags())) {
            for (int round = 0; round < Load.ROUNDS; round++) {
                weir.awaitFlow();
                weir.killAndRestart();
            }
            weir.assertEachReadingIsStoredOnce("kill -9 of Weir on " + store);
        }
    }

    @Test
    void weirRidesOutTheKillingOfMariaDb() throws Exception {
        try (MariaDbServer database = MariaDbServer.start();
                var weir = new ServerUnderLoad(data, "--db", database.newDatabase())) {
            for (int round = 0; round < Load.ROUNDS; round++) {
                weir.rideOut(database::kill, database::restart);
            }
            weir.assertEachReadingIsStoredOnce("kill -9 of mariadbd");
        }
    }
}
