package dev.weir.adapters.jdbc;

import dev.weir.domain.failure.StorageException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Set;
import org.jooq.SQLDialect;

/** What differs between the databases, beyond what jOOQ renders. */
enum Engine {
    SQLITE(SQLDialect.SQLITE, "sqlite"),
    MARIADB(SQLDialect.MARIADB, "mariadb");

    private static final Set<Integer> SQLITE_TOO_BIG_CONSTRAINT_MISMATCH = Set.of(18, 19, 20);
    private static final Set<Integer> MARIADB_DUPLICATE_DEADLOCK_TIMEOUT_CHANGED = Set.of(1062, 1213, 1205, 1020);

    final SQLDialect dialect;
    final String migrationFolder;

    Engine(SQLDialect dialect, String migrationFolder) {
        this.dialect = dialect;
        this.migrationFolder = migrationFolder;
    }

    static Engine of(Connection connection) throws SQLException {
        String product = connection.getMetaData().getDatabaseProductName();
        return switch (product) {
            case "SQLite" -> SQLITE;
            case "MariaDB" -> MARIADB;
            default -> throw new StorageException("the database is " + product + "; it must be SQLite or MariaDB");
        };
    }

    /** Tells whether the transaction only lost a race, and is worth running again at once. */
    boolean isConflict(SQLException failure) {
        return this == MARIADB && MARIADB_DUPLICATE_DEADLOCK_TIMEOUT_CHANGED.contains(failure.getErrorCode());
    }

    /** Tells whether a row was at fault, through its values, a constraint or a trigger, and not the database. */
    boolean isRejection(SQLException failure) {
        if (this == SQLITE) {
            return SQLITE_TOO_BIG_CONSTRAINT_MISMATCH.contains(failure.getErrorCode());
        }
        String state = Objects.requireNonNullElse(failure.getSQLState(), "");
        return state.startsWith("22") || state.startsWith("23") || state.startsWith("45");
    }

    /** Returns the clause that leaves a row out if its key is taken. INSERT IGNORE would also truncate and coerce. */
    String unlessPresent(String keyColumn) {
        return this == SQLITE ? " on conflict do nothing" : " on duplicate key update " + keyColumn + " = " + keyColumn;
    }
}
