package dev.weir.adapters.jdbc;

import dev.weir.domain.Internal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.postgresql.PGConnection;

/**
 * Recognises a pooler between the driver and PostgreSQL, such as PgBouncer. Behind one the driver must not name its
 * prepared statements, since the next transaction may run in another session.
 */
@Internal
public final class Poolers {
    private Poolers() {}

    /** Needs auto-commit on. */
    public static boolean isBehindOne(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("select pg_backend_pid()")) {
            // A pooler makes up the process id that it tells its client.
            return row.next()
                    && row.getInt(1) != connection.unwrap(PGConnection.class).getBackendPID();
        }
    }
}
