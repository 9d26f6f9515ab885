package dev.weir.adapters.jdbc;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.regex.Pattern;
import org.jooq.ConnectionProvider;
import org.jooq.DSLContext;
import org.jooq.conf.MappedSchema;
import org.jooq.conf.MappedTable;
import org.jooq.conf.RenderMapping;
import org.jooq.conf.Settings;
import org.jooq.impl.DSL;

/** One jOOQ context for all transactions of a database. A new one would copy its settings and map each table anew. */
final class SharedContext implements ConnectionProvider {
    final Dialect dialect;

    private final String tablePrefix;
    private final DSLContext sql;
    private final KeyFilterCache keyFilters = new KeyFilterCache();

    @SuppressWarnings("ThreadLocalUsage") // Each database has its own.
    private final ThreadLocal<Connection> connections = new ThreadLocal<>();

    SharedContext(Dialect dialect, String tablePrefix) {
        this.dialect = dialect;
        this.tablePrefix = tablePrefix;
        Settings settings = new Settings().withExecuteLogging(false).withFetchWarnings(false);
        if (!tablePrefix.isEmpty()) {
            var prefixed = new MappedTable()
                    .withInputExpression(Pattern.compile("^(.+)$"))
                    .withOutput(tablePrefix + "$1");
            settings.setRenderMapping(new RenderMapping()
                    .withSchemata(new MappedSchema().withInput("").withTables(prefixed)));
        }
        this.sql = DSL.using(this, dialect.jooq(), settings);
    }

    /** Sends this thread's queries to the connection while the work runs. */
    <T> T on(Connection hostConnection, Database.Work<T> work) throws SQLException {
        Connection outer = connections.get();
        Connection connection = dialect.forAnyText(hostConnection);
        connections.set(connection);
        try {
            return work.apply(new Transaction(sql, connection, hostConnection, dialect, tablePrefix, keyFilters));
        } finally {
            if (outer == null) {
                connections.remove();
            } else {
                connections.set(outer);
            }
        }
    }

    @Override
    public Connection acquire() {
        return requireNonNull(connections.get(), "a query ran outside its transaction");
    }

    @Override
    public void release(Connection connection) {}
}
