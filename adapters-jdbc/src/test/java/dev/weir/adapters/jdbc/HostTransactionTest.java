package dev.weir.adapters.jdbc;

import static dev.weir.testkit.ManualClock.START_MS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.AdditionalAnswers.delegatesTo;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.mockingDetails;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.failure.StorageException;
import dev.weir.domain.feed.FeedName;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/** A data source that hands Weir the connection of the host's own transaction. */
@ParameterizedClass
@CsvSource({"SQLITE,true", "SQLITE,false", "MARIADB,true", "MARIADB,false", "POSTGRESQL,true", "POSTGRESQL,false"})
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class HostTransactionTest {
    private static final DeviceId METER = DeviceId.of("meter");
    private static final String REFUSAL = "inside the caller's own transaction";

    private final Pools pools = new Pools();

    @Parameter(0)
    Engine engine;

    @Parameter(1)
    boolean autoCommit;

    private DataSource pool;
    private JdbcStorage storage;
    private JdbcTemplate host;
    private TransactionTemplate transactions;

    @BeforeParameterizedClassInvocation(injectArguments = false)
    void migrate(@TempDir Path folder) {
        pool = pools.open(engine.newDatabase(folder.resolve("host.db")), config -> config.setAutoCommit(autoCommit));
        host = new JdbcTemplate(pool);
        transactions = new TransactionTemplate(new DataSourceTransactionManager(pool));
        transactions.executeWithoutResult(status -> host.execute("create table orders (id int)"));
        JdbcStorage.builder(pool).build().migrate();
    }

    @AfterParameterizedClassInvocation(injectArguments = false)
    void close() {
        pools.close();
    }

    @BeforeEach
    void open() {
        storage = JdbcStorage.builder(new TransactionAwareDataSourceProxy(pool)).build();
        transactions.executeWithoutResult(status -> host.execute("delete from orders"));
    }

    @Test
    void aReadCommitsNothingOfTheHosts() {
        transactions.executeWithoutResult(status -> {
            order(1);
            assertThat(storage.feeds().describe(FeedName.READINGS).lastPosition())
                    .isZero();
            order(2);
            status.setRollbackOnly();
        });

        assertThat(orders()).isEmpty();
    }

    @Test
    void aRefusedWriteRollsNothingOfTheHostsBack() {
        transactions.executeWithoutResult(status -> {
            order(1);
            assertThatThrownBy(() -> storage.registry().save(METER, device -> device, START_MS))
                    .isInstanceOf(StorageException.class)
                    .hasMessageContaining(REFUSAL);
            order(2);
        });

        assertThat(orders()).containsExactly(1, 2);
        assertThat(storage.registry().findAll(Set.of(METER))).isEmpty();
    }

    @Test
    void aWriteIsRefusedEvenBeforeTheHostsFirstStatementAndWorksAfterItsTransaction() {
        FeedName feed = FeedName.of("early");

        transactions.executeWithoutResult(status ->
                assertThatThrownBy(() -> storage.feeds().create(feed, null)).hasMessageContaining(REFUSAL));

        assertThat(storage.feeds().create(feed, null)).isTrue();
    }

    @Test
    void aReadIsNotHeldToTheHostsOldSnapshotSoNothingStaleIsCached() {
        DeviceId late = DeviceId.of("late");
        var snapshots = new TransactionTemplate(transactions.getTransactionManager());
        snapshots.setIsolationLevel(TransactionDefinition.ISOLATION_REPEATABLE_READ);

        snapshots.executeWithoutResult(status -> {
            assertThat(orders()).isEmpty();
            JdbcStorage.builder(pool).build().registry().save(late, device -> device, START_MS);

            assertThat(storage.registry().findAll(Set.of(late))).containsOnlyKeys(late);
        });
    }

    /** No framework tells here, and there is no other connection for a read. */
    @ParameterizedTest
    @ValueSource(strings = {"insert into orders values (1)", "select * from orders"})
    void aTransactionThatOnlyTheDatabaseKnowsOfIsLeftOpen(String statement) throws SQLException {
        try (Connection connection = pool.getConnection()) {
            connection.setAutoCommit(false);
            connection.createStatement().execute(statement);
            Connection watched = mock(Connection.class, delegatesTo(connection));
            JdbcStorage guest =
                    JdbcStorage.builder(SettingsTest.resettingNothing(watched)).build();

            assertThatThrownBy(() -> guest.feeds().list()).hasMessageContaining(REFUSAL);
            assertThatThrownBy(() -> guest.feeds().renewEpochs()).hasMessageContaining(REFUSAL);

            assertThat(mockingDetails(watched).getInvocations())
                    .extracting(call -> call.getMethod().getName())
                    .noneMatch(name -> name.matches("commit|rollback|set.*"));
            connection.rollback();
            assertThat(guest.feeds().list()).isNotEmpty();
        }
        assertThat(orders()).isEmpty();
    }

    private void order(int id) {
        host.update("insert into orders values (?)", id);
    }

    private List<Integer> orders() {
        return host.queryForList("select id from orders order by id", Integer.class);
    }
}
