package dev.weir.bootstrap;

import dev.weir.testkit.mariadb.MariaDbServer;
import dev.weir.testkit.postgresql.PostgreSqlServer;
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

    /** Left to itself, this server would confirm a commit that it holds only in memory. */
    @Test
    void weirRidesOutCrashesOfPostgreSqlThoughItCommitsAsynchronously() throws Exception {
        try (var database = PostgreSqlServer.start("synchronous_commit=off", "wal_writer_delay=10s");
                var weir = new ServerUnderLoad(data, "--db", database.newDatabase())) {
            for (int round = 0; round < Load.ROUNDS; round++) {
                weir.rideOut(database::kill, database::restart);
            }
            weir.assertEachReadingIsStoredOnce("crashes of PostgreSQL");
        }
    }

    @Test
    void weirPassesAHotStandbyByUntilItIsPromoted() throws Exception {
        try (var primary = PostgreSqlServer.start();
                var standby = primary.startStandby()) {
            primary.execute("ALTER SYSTEM SET synchronous_standby_names = '*'");
            primary.execute("SELECT pg_reload_conf()");
            String both = primary.newDatabase().replace("//", "//127.0.0.1:" + standby.port() + ",");
            try (var weir = new ServerUnderLoad(data, "--db", both)) {
                weir.rideOut(primary::kill, () -> standby.execute("SELECT pg_promote()"));
                weir.assertEachReadingIsStoredOnce("a failover of PostgreSQL");
            }
        }
    }
}
