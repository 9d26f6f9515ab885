package dev.weir.adapters.jdbc.pooled;

import java.sql.SQLException;
import javax.sql.DataSource;

/** A store in a MariaDB database. */
final class MariaDbDatabase extends ServerDatabase {
    static final String SCHEME = "jdbc:mariadb:";
    private static final int UNKNOWN_DATABASE = 1049;

    private final MariaDbSource source;

    MariaDbDatabase(String url, String urlSetting) {
        source = new MariaDbSource(url, urlSetting);
    }

    @Override
    public String description() {
        return "MariaDB, database " + source.database();
    }

    @Override
    DataSource source() {
        return source;
    }

    /** A user without the privilege PROCESS sees only its own. */
    @Override
    String otherConnections() {
        return "SELECT id FROM information_schema.processlist WHERE db = DATABASE() AND id <> CONNECTION_ID()";
    }

    @Override
    boolean isUnknownDatabase(SQLException failure) {
        return failure.getErrorCode() == UNKNOWN_DATABASE;
    }
}
