package dev.weir.adapters.jdbc;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Opens pools for a test, and closes them together. */
final class Pools implements AutoCloseable {
    private final List<HikariDataSource> open = new ArrayList<>();

    static String sqlite(Path file) {
        return "jdbc:sqlite:" + file + "?journal_mode=WAL&synchronous=FULL&busy_timeout=30000";
    }

    HikariDataSource open(String url) {
        return open(url, config -> {});
    }

    HikariDataSource open(String url, Consumer<HikariConfig> settings) {
        var config = new HikariConfig();
        config.setJdbcUrl(url);
        config.setMinimumIdle(0);
        config.setMaximumPoolSize(8);
        settings.accept(config);
        var pool = new HikariDataSource(config);
        open.add(pool);
        return pool;
    }

    @Override
    public void close() {
        open.forEach(HikariDataSource::close);
        open.clear();
    }
}
