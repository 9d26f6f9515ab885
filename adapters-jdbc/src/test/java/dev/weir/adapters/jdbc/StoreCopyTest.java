package dev.weir.adapters.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.domain.device.Device;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.failure.StorageException;
import dev.weir.domain.lease.Duty;
import dev.weir.domain.lease.Lease;
import dev.weir.domain.staging.BatchId;
import dev.weir.domain.staging.StagedBatch;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class StoreCopyTest {

    private static final StoreCopy.Listener UNHEARD = (rows, total) -> {};

    private final Pools pools = new Pools();
    private int databases;

    @TempDir
    Path folder;

    @AfterEach
    void closePools() {
        pools.close();
    }

    private DataSource newDatabase(Engine engine) {
        return pools.open(engine.newDatabase(folder.resolve(++databases + ".db")));
    }

    private static JdbcStorage on(DataSource database) {
        return JdbcStorage.builder(database).build();
    }

    private static JdbcStorage migrated(DataSource database) {
        JdbcStorage storage = on(database);
        storage.migrate();
        return storage;
    }

    /** Tables and columns are taken from the database itself, not from the schema that the copy goes by. */
    @ParameterizedTest
    @CsvSource({
        "SQLITE,MARIADB",
        "MARIADB,SQLITE",
        "SQLITE,SQLITE",
        "MARIADB,MARIADB",
        "SQLITE,POSTGRESQL",
        "POSTGRESQL,MARIADB"
    })
    void eachColumnOfEachTableArrives(Engine from, Engine to) throws SQLException {
        DataSource source = newDatabase(from);
        JdbcStorage storage = migrated(source);
        DataSource target = newDatabase(to);
        List<String> tables = tablesOf(source);
        for (String table : tables) {
            insertRowWithEachColumnSet(source, table);
        }

        Map<String, Long> counts = StoreCopy.copy(
                storage, JdbcStorage.builder(target).tablePrefix("iot_").build(), UNHEARD);

        assertThat(tablesOf(target))
                .containsExactlyInAnyOrderElementsOf(
                        tables.stream().map(table -> "iot_" + table).toList());
        assertThat(counts)
                .containsOnlyKeys(tables)
                .containsEntry("readings", 1L)
                .containsEntry("feeds", 4L);
        for (String table : tables) {
            assertThat(rowsOf(target, "iot_" + table))
                    .as(table)
                    .isNotEmpty()
                    .containsExactlyInAnyOrderElementsOf(rowsOf(source, table));
        }
    }

    @ParameterizedTest
    @EnumSource
    void anInterruptedCopyCanNeitherBeOpenedNorCopiedNorCopiedTo(Engine engine) {
        JdbcStorage source = migrated(newDatabase(Engine.SQLITE));
        JdbcStorage target = on(newDatabase(engine));

        assertThatThrownBy(() -> StoreCopy.copy(source, target, (rows, total) -> {
                    throw new StorageException("the line went dead");
                }))
                .hasMessageContainingAll("the line went dead", "delete it, and copy again");

        assertThatThrownBy(target::migrate).hasMessageContaining("unfinished copy");
        assertThatThrownBy(target::validate).hasMessageContaining("unfinished copy");
        assertThatThrownBy(() -> StoreCopy.copy(target, on(newDatabase(engine)), UNHEARD))
                .hasMessageContaining("unfinished copy");
        assertThatThrownBy(() -> StoreCopy.copy(source, target, UNHEARD)).hasMessageContaining("unfinished copy");
    }

    /** The write comes after the last row, when neither the snapshot nor the counts can show it. */
    @ParameterizedTest
    @ValueSource(strings = {"message", "device", "feed", "token"})
    void aWriteToTheSourceDuringTheCopyFailsIt(String what) {
        JdbcStorage source = JdbcStorage.builder(newDatabase(Engine.MARIADB))
                .stagingIn(newDatabase(Engine.SQLITE))
                .build();
        source.migrate();
        JdbcStorage target = on(newDatabase(Engine.SQLITE));
        Runnable write = switch (what) {
            case "message" ->
                () -> source.staging()
                        .append(List.of(new StagedBatch(BatchId.fromBytes(new byte[16]), 1, 0, new byte[1])));
            case "device" -> () -> register(source);
            case "feed" -> () -> execute(source, "update feeds set last_position = 1 where name = 'readings'");
            default -> () -> insertToken(source);
        };

        assertThatThrownBy(() -> StoreCopy.copy(source, target, (rows, total) -> {
                    if (rows == total) {
                        CompletableFuture.runAsync(write).join();
                    }
                }))
                .hasMessageContaining("the source was written to");

        assertThatThrownBy(target::validate).hasMessageContaining("unfinished copy");
    }

    @Test
    void aRowThatTheTargetLosesFailsTheCopy() {
        JdbcStorage source = migrated(newDatabase(Engine.SQLITE));
        register(source);
        JdbcStorage target = migrated(newDatabase(Engine.SQLITE));
        execute(target, "create trigger lose before insert on devices begin select raise(ignore); end");

        assertThatThrownBy(() -> StoreCopy.copy(source, target, UNHEARD))
                .hasMessageContaining("the table devices has 1 rows in the source, and 0 in the target");
    }

    @Test
    void aSourceOnWhichANodeHoldsALeaseIsRefused() throws SQLException {
        JdbcStorage source = migrated(newDatabase(Engine.SQLITE));
        Lease free = source.leases().current(Duty.SETTLING);
        source.leases()
                .replace(
                        free,
                        free.takenOver(
                                System.currentTimeMillis(), Duration.ofHours(1).toMillis()));
        DataSource target = newDatabase(Engine.SQLITE);

        assertThatThrownBy(() -> StoreCopy.copy(source, on(target), UNHEARD)).hasMessageContaining("holds a lease");

        assertThat(tablesOf(target)).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aTargetThatWasOnlyMigratedIsEmptyAndOneWithDataIsLeftAsItIs(Engine engine) {
        JdbcStorage source = migrated(newDatabase(Engine.SQLITE));
        register(source);
        JdbcStorage target = migrated(newDatabase(engine));

        StoreCopy.copy(source, target, UNHEARD);

        assertThatThrownBy(() -> StoreCopy.copy(source, target, UNHEARD))
                .hasMessageContaining("its table devices has rows");
        target.validate();
        assertThat(target.registry().list(null, 10))
                .isEqualTo(source.registry().list(null, 10))
                .hasSize(1);
    }

    @Test
    void anEmptyStoreIsNotCopiedOntoItself() {
        DataSource database = newDatabase(Engine.SQLITE);
        JdbcStorage source = migrated(database);

        assertThatThrownBy(() -> StoreCopy.copy(source, on(database), UNHEARD))
                .hasMessageContaining("are the same store");

        source.validate();
    }

    private static void register(JdbcStorage storage) {
        storage.registry().registerAbsent(List.of(Device.plain(DeviceId.of("meter"), 0)), 0);
    }

    private static void insertToken(JdbcStorage storage) {
        execute(
                storage,
                "insert into tokens (name, secret_hash, read_feeds, append_feeds, created_at) values ('a', 'b', '', '', 0)");
    }

    private static void execute(JdbcStorage storage, String sql) {
        storage.storeDatabase().update(transaction -> transaction.sql().execute(sql));
    }

    private static List<String> tablesOf(DataSource database) throws SQLException {
        var names = new ArrayList<String>();
        try (Connection connection = database.getConnection();
                ResultSet tables = connection
                        .getMetaData()
                        .getTables(connection.getCatalog(), connection.getSchema(), "%", new String[] {"TABLE"})) {
            while (tables.next()) {
                names.add(tables.getString("TABLE_NAME"));
            }
        }
        names.removeIf(name -> name.endsWith("_migrations"));
        return names;
    }

    private static void insertRowWithEachColumnSet(DataSource database, String table) throws SQLException {
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement()) {
            var values = new ArrayList<String>();
            try (ResultSet none = statement.executeQuery("select * from " + table)) {
                ResultSetMetaData columns = none.getMetaData();
                for (int i = 1; i <= columns.getColumnCount(); i++) {
                    String type = columns.getColumnTypeName(i).toUpperCase(Locale.ROOT);
                    values.add(
                            type.startsWith("BOOL")
                                    ? "true"
                                    : type.matches(".*(INT|SERIAL).*") ? String.valueOf(50 + i) : "'é " + i + "'");
                }
            }
            statement.execute("insert into " + table + " values (" + String.join(", ", values) + ")");
        }
    }

    private static List<Map<String, String>> rowsOf(DataSource database, String table) throws SQLException {
        var rows = new ArrayList<Map<String, String>>();
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement();
                ResultSet found = statement.executeQuery("select * from " + table)) {
            while (found.next()) {
                var row = new HashMap<String, String>();
                for (int i = 1; i <= found.getMetaData().getColumnCount(); i++) {
                    Object value = found.getObject(i);
                    row.put(
                            found.getMetaData().getColumnName(i),
                            value instanceof Boolean truth
                                    ? (truth ? "1" : "0")
                                    : value instanceof byte[] bytes ? new String(bytes, UTF_8) : found.getString(i));
                }
                rows.add(row);
            }
        }
        return rows;
    }
}
