package dev.weir.adapters.jdbc.ownregistry;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.weir.adapters.jdbc.ownregistry.PlainSqlRegistry.Inserts;
import dev.weir.adapters.jdbc.ownregistry.PlainSqlRegistry.Revisions;
import dev.weir.domain.device.DeviceRegistry;
import dev.weir.testkit.contract.DeviceRegistryContract;
import dev.weir.testkit.contract.Pause;
import dev.weir.testkit.mariadb.MariaDbServer;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A user's registry on a real MariaDB passes its contract, and fails it each time once a sequence alone orders its revisions. */
class OwnRegistryTest implements DeviceRegistryContract {
    private static final int RUNS = Integer.getInteger("weir.raceRuns", 1);

    private static HikariDataSource pool;

    private DeviceRegistry registry;

    @BeforeAll
    static void createTables() throws SQLException {
        pool = new HikariDataSource();
        pool.setJdbcUrl(MariaDbServer.shared().newDatabase());
        for (String statement : PlainSqlRegistry.SCHEMA) {
            execute(statement);
        }
    }

    @AfterAll
    static void closePool() {
        pool.close();
    }

    @BeforeEach
    void openEmpty() throws SQLException {
        execute("TRUNCATE device");
        reopen();
    }

    @Override
    public void reopen() {
        registry = new PlainSqlRegistry(Pause.beforeCommits(pool), Revisions.COUNTER_ROW, Inserts.BATCHED);
    }

    @Override
    public DeviceRegistry registry() {
        return registry;
    }

    @ParameterizedTest
    @CsvSource({
        "ROW_BY_ROW, aFollowerMissesNoRegistrationThatCommitsLate",
        "ROW_BY_ROW, aFollowerMissesNoBulkSaveThatCommitsLate",
        "BATCHED, aFollowerMissesNoLargeRegistrationThatSavesOvertake"
    })
    void aSequenceIsRejectedWithNoHelpFromTheFixture(Inserts inserts, String test) throws Exception {
        assertAFollowerMissesChanges(new PlainSqlRegistry(pool, Revisions.SEQUENCE_ALONE, inserts), test);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "aFollowerMissesNoRegistrationThatCommitsLate",
                "aFollowerMissesNoBulkSaveThatCommitsLate",
                "aFollowerMissesNoSaveThatCommitsLate",
                "aFollowerMissesNoRemovalThatCommitsLate"
            })
    void aSequenceIsRejectedInEachKindOfWriteOnceTheFixturePausesCommits(String test) throws Exception {
        assertAFollowerMissesChanges(
                new PlainSqlRegistry(Pause.beforeCommits(pool), Revisions.SEQUENCE_ALONE, Inserts.BATCHED), test);
    }

    private void assertAFollowerMissesChanges(DeviceRegistry broken, String test) throws Exception {
        Method method = DeviceRegistryContract.class.getMethod(test);
        for (int run = 0; run < RUNS; run++) {
            openEmpty();
            registry = broken;

            assertThatThrownBy(() -> method.invoke(this)).cause().hasMessageContaining("a follower missed");
        }
    }

    private static void execute(String sql) throws SQLException {
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
