package dev.weir.adapters.jdbc.pooled;

import dev.weir.adapters.jdbc.JdbcStorage;
import dev.weir.domain.failure.StorageException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.Driver;
import org.mariadb.jdbc.MariaDbDataSource;

/**
 * Opens connections to MariaDB, ready for Weir. The driver itself runs the SQL that sets them up, so that it does so
 * again when it reconnects, which with several hosts it does silently.
 */
final class MariaDbSource extends MariaDbDataSource {
    private static final String SHAPE = " must look like jdbc:mariadb://HOST:PORT/DATABASE?user=NAME&password=SECRET";
    private static final int CONNECT_WAIT_MS = (int) ServerDatabase.CONNECT_WAIT.toMillis();

    private final Configuration given;
    private volatile @Nullable Configuration initializing;

    MariaDbSource(String url, String urlSetting) {
        int hosts =
                Math.max(1, parse(url, urlSetting, new Properties()).addresses().size());
        // The URL overrides these.
        var defaults = new Properties();
        defaults.putAll(Map.of(
                "connectTimeout",
                Integer.toString(CONNECT_WAIT_MS / hosts),
                // The driver would go on trying for 30 s. Devices should be told sooner to come back.
                "retriesAllDown",
                Integer.toString(hosts),
                "socketTimeout",
                Long.toString(ServerDatabase.ANSWER_WAIT.toMillis()),
                "useServerPrepStmts",
                "true",
                "prepStmtCacheSize",
                "64",
                "transactionIsolation",
                "REPEATABLE-READ"));
        // While all hosts are on its deny list, by default for a minute, the driver retries only the first that failed.
        int roundMs = hosts * parse(url, urlSetting, defaults).connectTimeout();
        defaults.put("deniedListTimeout", Integer.toString(Math.max(roundMs, CONNECT_WAIT_MS) + 1_000));
        given = parse(url, urlSetting, defaults);
    }

    String database() {
        return given.database();
    }

    @Override
    public Connection getConnection() throws SQLException {
        Configuration known = initializing;
        if (known == null) {
            String own = given.initSql() == null ? "" : given.initSql().replaceFirst("[;\\s]*$", ";");
            known = given.toBuilder().initSql(own + initSql()).build();
            initializing = known;
        }
        return Driver.connect(known);
    }

    /** Asks the server, since its version decides which settings it has. */
    private String initSql() throws SQLException {
        try (Connection connection = Driver.connect(given)) {
            String sql = JdbcStorage.initSql(connection);
            // The server should not keep a transaction's locks for longer than this side waits for it.
            long seconds = (given.socketTimeout() + 999L) / 1000;
            return seconds == 0
                    ? sql
                    : sql
                            + ("; set session idle_transaction_timeout = least(@@idle_transaction_timeout, %1$s),"
                                            + " net_read_timeout = least(@@net_read_timeout, %1$s)")
                                    .formatted(seconds);
        } catch (StorageException e) {
            throw new SQLException(e.getMessage(), e);
        }
    }

    private static Configuration parse(String url, String urlSetting, Properties defaults) {
        Configuration parsed;
        try {
            parsed = Configuration.parse(url, defaults);
        } catch (SQLException | RuntimeException e) {
            // The driver's message may quote the password.
            throw new IllegalArgumentException(urlSetting + SHAPE, e);
        }
        if (parsed == null || parsed.database() == null) {
            throw new IllegalArgumentException(urlSetting + SHAPE);
        }
        return parsed;
    }
}
