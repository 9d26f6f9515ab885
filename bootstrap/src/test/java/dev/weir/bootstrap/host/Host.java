package dev.weir.bootstrap.host;

import com.zaxxer.hikari.HikariDataSource;
import dev.weir.adapters.jdbc.JdbcStorage;
import dev.weir.application.Weir;
import dev.weir.domain.feed.Entry;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.Subscription;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/** An application that embeds Weir on its own pool of ten connections. */
final class Host implements AutoCloseable {
    final HikariDataSource pool = new HikariDataSource();
    final JdbcStorage storage;
    final Weir weir;

    Host(String url, Duration pollInterval) {
        pool.setJdbcUrl(url);
        pool.setMaximumPoolSize(10);
        pool.setMinimumIdle(0);
        storage = JdbcStorage.builder(pool).build();
        storage.migrate();
        weir = Weir.builder(storage).feedPollInterval(pollInterval).build();
    }

    /** Runs a consumer that hangs in its third batch, with that batch's rows written and not committed. */
    public static void main(String[] args) {
        var batches = new AtomicInteger();
        var host = new Host(args[0], Duration.ofMillis(10));
        host.fillMeasurements(() -> {
            if (batches.incrementAndGet() == 3) {
                System.out.println("hanging");
                new Semaphore(0).acquireUninterruptibly();
            }
        });
        host.weir.start();
        new Semaphore(0).acquireUninterruptibly();
    }

    void fillMeasurements(Runnable beforeCommit) {
        var subscription = Subscription.of("measurements", FeedName.READINGS).atMost(10);
        weir.consumers().subscribe(subscription, storage.transactions(), (connection, batch) -> {
            try (PreparedStatement insert = connection.prepareStatement("insert into measurements values (?)")) {
                for (Entry entry : batch.entries()) {
                    insert.setLong(1, entry.position());
                    insert.executeUpdate();
                }
            }
            beforeCommit.run();
        });
    }

    void execute(String sql) throws SQLException {
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    List<Long> numbers(String query) throws SQLException {
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            var numbers = new ArrayList<Long>();
            while (rows.next()) {
                numbers.add(rows.getLong(1));
            }
            return numbers;
        }
    }

    @Override
    public void close() {
        try (pool) {
            weir.close();
        }
    }
}
