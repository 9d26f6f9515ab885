package dev.weir.adapters.jdbc.pooled;

import java.sql.SQLException;
import javax.sql.DataSource;

/** A store in a PostgreSQL database. */
final class PostgreSqlDatabase extends ServerDatabase {
    static final String SCHEME = "jdbc:postgresql:";
    private static final String UNKNOWN_DATABASE = "3D000";

    private final PostgreSqlSource source;

    PostgreSqlDatabase(String url, String urlSetting) {
        source = new PostgreSqlSource(url, urlSetting);
    }

    @Override
    public String description() {
        return "PostgreSQL, database " + source.database();
    }

    @Override
    DataSource source() {
        return source;
    }

    /** Only those of Weir's user count, since other applications may have schemas of their own in the database. */
    @Override
    String otherConnections() {
        return """
                SELECT pid FROM pg_stat_activity
                WHERE datname = current_database() AND usename = session_user AND pid <> pg_backend_pid()
                  AND backend_type = 'client backend'""";
    }

    @Override
    boolean isUnknownDatabase(SQLException failure) {
        return UNKNOWN_DATABASE.equals(failure.getSQLState());
    }
}
