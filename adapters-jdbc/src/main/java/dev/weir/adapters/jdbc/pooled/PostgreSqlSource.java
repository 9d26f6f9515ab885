package dev.weir.adapters.jdbc.pooled;

import static java.util.Objects.requireNonNull;

import dev.weir.adapters.jdbc.Poolers;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import org.postgresql.Driver;
import org.postgresql.PGConnection;
import org.postgresql.PGProperty;
import org.postgresql.ds.PGSimpleDataSource;

/** Opens connections to PostgreSQL, ready for Weir. */
final class PostgreSqlSource extends PGSimpleDataSource {
    private static final long serialVersionUID = 1L;
    private static final String SHAPE =
            " must look like jdbc:postgresql://HOST:PORT/DATABASE?user=NAME&password=SECRET";
    private static final Pattern WITH_DATABASE = Pattern.compile("jdbc:postgresql://[^/?@]+/[^/?]+(\\?.*)?");
    // It would log a bad URL, password and all. This reference keeps the logger, and so its level.
    private static final Logger DRIVER_LOG = Logger.getLogger("org.postgresql");

    private final String url;
    private final String database;
    private final Properties defaults = new Properties();

    PostgreSqlSource(String url, String urlSetting) {
        DRIVER_LOG.setLevel(Level.OFF);
        Properties given = WITH_DATABASE.matcher(url).matches() ? Driver.parseURL(url, null) : null;
        if (given == null) {
            throw new IllegalArgumentException(urlSetting + SHAPE);
        }
        this.url = url;
        this.database = given.getProperty(PGProperty.PG_DBNAME.getName());
        int hosts = given.getProperty(PGProperty.PG_HOST.getName()).split(",", -1).length;
        // The URL overrides these.
        PGProperty.APPLICATION_NAME.set(defaults, "weir");
        PGProperty.CONNECT_TIMEOUT.set(defaults, Math.max(1, (int) ServerDatabase.CONNECT_WAIT.toSeconds() / hosts));
        PGProperty.SOCKET_TIMEOUT.set(defaults, (int) ServerDatabase.ANSWER_WAIT.toSeconds());
        if (hosts > 1) {
            PGProperty.TARGET_SERVER_TYPE.set(defaults, "primary");
            PGProperty.HOST_RECHECK_SECONDS.set(defaults, 1);
        }
    }

    String database() {
        return database;
    }

    @Override
    public Connection getConnection() throws SQLException {
        Connection connection = requireNonNull(new Driver().connect(url, defaults));
        try {
            if (Poolers.isBehindOne(connection)) {
                connection.unwrap(PGConnection.class).setPrepareThreshold(0);
            }
            return connection;
        } catch (SQLException | RuntimeException e) {
            try (connection) {
                throw e;
            }
        }
    }
}
