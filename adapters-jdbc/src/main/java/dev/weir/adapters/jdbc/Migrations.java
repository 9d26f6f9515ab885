package dev.weir.adapters.jdbc;

import dev.weir.domain.failure.StorageException;
import java.util.Map;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.MigrationInfo;
import org.flywaydb.core.api.MigrationState;

/**
 * The schema of one part, with a history table of its own, so that it can share a database with anything.
 *
 * @param part {@code staging} or {@code store}
 */
record Migrations(Database database, String part) {
    void migrate() {
        try {
            Flyway flyway = flyway();
            if (isBehind(flyway)) {
                flyway.migrate();
            }
        } catch (FlywayException e) {
            throw Database.failure(e);
        }
    }

    private boolean isBehind(Flyway flyway) {
        boolean behind = false;
        for (MigrationInfo migration : flyway.info().all()) {
            MigrationState state = migration.getState();
            if (state == MigrationState.FUTURE_SUCCESS || state == MigrationState.FUTURE_FAILED) {
                throw new StorageException("the " + part + " schema is at version " + migration.getVersion()
                        + ", which is newer than this program; upgrade Weir");
            }
            behind |= !state.isApplied() || state.isFailed();
        }
        return behind;
    }

    private Flyway flyway() {
        String prefix = database.tablePrefix();
        return Flyway.configure(Migrations.class.getClassLoader())
                .dataSource(database.source())
                .locations(
                        "classpath:dev/weir/adapters/jdbc/migration/" + database.engine().migrationFolder + "/" + part)
                .failOnMissingLocations(true)
                .placeholders(Map.of("prefix", prefix))
                .table(prefix + part + "_migrations")
                // Other tables in the database are not a sign that these exist.
                .baselineOnMigrate(true)
                .baselineVersion("0")
                .load();
    }
}
