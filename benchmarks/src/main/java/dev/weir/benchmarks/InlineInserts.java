package dev.weir.benchmarks;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The classic server's work for each message: look up the device, search for a duplicate, insert, commit. It has good
 * indexes, empty tables and no network to serve.
 */
final class InlineInserts {
    private static final int MARIADB_THREADS = 16;

    private InlineInserts() {}

    static double perSecond(Site site, int devices, Duration length) throws Exception {
        int threads;
        try (Connection connection = site.connect()) {
            createTables(connection, devices);
            // SQLite has one writer, and more threads would only queue.
            threads = connection.getMetaData().getDatabaseProductName().equals("SQLite") ? 1 : MARIADB_THREADS;
        }
        var next = new AtomicLong();
        long start = System.nanoTime();
        Callable<Boolean> writer = () -> write(site, devices, next, start + length.toNanos());
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try {
            for (Future<Boolean> done : pool.invokeAll(Collections.nCopies(threads, writer))) {
                done.get();
            }
        } finally {
            pool.shutdownNow();
        }
        return next.get() / Report.secondsSince(start);
    }

    private static void createTables(Connection connection, int devices) throws SQLException {
        try (Statement sql = connection.createStatement()) {
            sql.execute("CREATE TABLE fleet (name VARCHAR(64) PRIMARY KEY, id INT)");
            sql.execute("CREATE TABLE history (device INT, time BIGINT, payload BLOB, PRIMARY KEY (device, time))");
            sql.execute(IntStream.range(0, devices)
                    .mapToObj(id -> "('sim-" + id + "', " + id + ")")
                    .collect(Collectors.joining(",", "INSERT INTO fleet VALUES ", "")));
        }
    }

    private static boolean write(Site site, int devices, AtomicLong next, long endNanos) throws SQLException {
        try (Connection connection = site.connect();
                PreparedStatement lookUp = connection.prepareStatement("SELECT id FROM fleet WHERE name = ?");
                PreparedStatement search =
                        connection.prepareStatement("SELECT 1 FROM history WHERE device = ? AND time = ?");
                PreparedStatement insert = connection.prepareStatement("INSERT INTO history VALUES (?, ?, ?)")) {
            insert.setBytes(3, new byte[Readings.PAYLOAD_BYTES]);
            while (System.nanoTime() < endNanos) {
                long number = next.getAndIncrement();
                lookUp.setString(1, "sim-" + number % devices);
                int device = firstValue(lookUp).orElseThrow();
                for (PreparedStatement statement : List.of(search, insert)) {
                    statement.setInt(1, device);
                    statement.setLong(2, number / devices);
                }
                if (firstValue(search).isEmpty()) {
                    insert.executeUpdate();
                }
            }
        }
        return true;
    }

    private static OptionalInt firstValue(PreparedStatement query) throws SQLException {
        try (ResultSet rows = query.executeQuery()) {
            return rows.next() ? OptionalInt.of(rows.getInt(1)) : OptionalInt.empty();
        }
    }
}
