package dev.weir.benchmarks;

import com.zaxxer.hikari.HikariDataSource;
import dev.weir.adapters.jdbc.JdbcStorage;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;

/** A store on a pool of the host's, with the settings that a host would have: Weir has initialised none. */
final class HostSite implements AutoCloseable {
    final Site site;
    final HikariDataSource pool = new HikariDataSource();
    final JdbcStorage storage;

    HostSite(Site.Engine engine, int connections) throws IOException, SQLException {
        site = new Site(engine);
        if (engine == Site.Engine.SQLITE) {
            site.execute("pragma journal_mode = wal");
        }
        try (Connection connection = site.connect()) {
            pool.setJdbcUrl(connection.getMetaData().getURL());
        }
        pool.setMaximumPoolSize(connections);
        storage = JdbcStorage.builder(pool).build();
        storage.migrate();
    }

    @Override
    public void close() {
        try (site) {
            pool.close();
        }
    }
}
