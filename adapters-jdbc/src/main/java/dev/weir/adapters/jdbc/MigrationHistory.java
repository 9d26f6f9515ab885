package dev.weir.adapters.jdbc;

import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The table that records the migrations of one part. It has Flyway's format, so that Flyway can go on from it. */
record MigrationHistory(String table, String part) {
    private static final String CREATE = """
            CREATE TABLE IF NOT EXISTS %s (
                installed_rank INT           NOT NULL PRIMARY KEY,
                version        VARCHAR(50),
                description    VARCHAR(200)  NOT NULL,
                type           VARCHAR(20)   NOT NULL,
                script         VARCHAR(1000) NOT NULL,
                checksum       INT,
                installed_by   VARCHAR(100)  NOT NULL,
                installed_on   TIMESTAMP     NOT NULL DEFAULT CURRENT_TIMESTAMP,
                execution_time INT           NOT NULL,
                success        BOOLEAN       NOT NULL
            );

            """;

    private static final String APPLY = """
            INSERT INTO %1$s
                (installed_rank, version, description, type, script, checksum, installed_by, execution_time, success)
            SELECT COALESCE(MAX(installed_rank), 0) + 1, '%2$s', '%3$s', 'SQL', '%4$s', %5$s, '%6$s', 0, FALSE FROM %1$s;

            %7$s
            DELETE FROM %1$s WHERE version = '%2$s' AND installed_rank <
                (SELECT last_rank FROM (SELECT MAX(installed_rank) AS last_rank FROM %1$s) AS ranks);
            UPDATE %1$s SET success = TRUE WHERE version = '%2$s';

            """;

    String creating() {
        return CREATE.formatted(table);
    }

    /**
     * Returns the migration's SQL between the statements that record it. The attempt is recorded first: on an engine
     * that commits each statement, that shows whose tables an interrupted migration has left.
     */
    String applying(Migration migration, String installedBy) {
        return APPLY.formatted(
                table, migration.version(), part, migration.file(), migration.checksum(), installedBy, migration.sql());
    }

    /** Returns the last attempt at each version. */
    Map<Integer, Attempt> read(Transaction transaction) {
        return transaction
                .sql()
                .fetch("select version, checksum, success from " + table
                        + " where type = 'SQL' order by installed_rank")
                .stream()
                .collect(Collectors.toMap(
                        row -> row.get(0, int.class),
                        row -> new Attempt(row.get(1, Integer.class), row.get(2, boolean.class)),
                        (earlier, later) -> later));
    }

    record Attempt(@Nullable Integer checksum, boolean succeeded) {}
}
