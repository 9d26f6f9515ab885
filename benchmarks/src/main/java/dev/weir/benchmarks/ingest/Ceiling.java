package dev.weir.benchmarks.ingest;

import dev.weir.benchmarks.Site;
import dev.weir.bootstrap.store.Store;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.SplittableRandom;

/** Bare batched inserts into Weir's own readings table, with no resends and with nothing hashed or looked up. */
final class Ceiling extends SqlPeer {
    private static final int BATCH = 1_000;
    private static final int TRANSACTION = 20_000;
    private static final int FINGERPRINT_BYTES = 16;

    private final Store store;
    private final long bucketMs;

    Ceiling(Site.Engine engine) throws IOException, SQLException {
        super(engine);
        store = site.open();
        bucketMs = site.number("SELECT bucket_ms FROM ledger");
    }

    /** Has the server's own settings. */
    @Override
    Connection connect() throws SQLException {
        return store.readingsPool().getConnection();
    }

    @Override
    void write(Connection connection) throws SQLException {
        connection.setAutoCommit(false);
        var random = new SplittableRandom(1);
        byte[] payload = Workload.payload();
        try (PreparedStatement insert =
                connection.prepareStatement(History.INSERT + " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")) {
            while (writers.goOn()) {
                long nowMs = System.currentTimeMillis();
                for (int row = 1; row <= TRANSACTION; row++) {
                    byte[] fingerprint = new byte[FINGERPRINT_BYTES];
                    random.nextBytes(fingerprint);
                    add(insert, writers.take(), nowMs, fingerprint, payload);
                    if (row % BATCH == 0) {
                        insert.executeBatch();
                    }
                }
                connection.commit();
                writers.count(TRANSACTION);
            }
        }
    }

    @Override
    String countQuery() {
        return "SELECT COUNT(*) FROM readings";
    }

    @Override
    public void close() {
        store.close();
        super.close();
    }

    private void add(PreparedStatement insert, long number, long nowMs, byte[] fingerprint, byte[] payload)
            throws SQLException {
        long timeMs = Workload.timeMsOf(number);
        insert.setLong(1, number + 1);
        insert.setLong(2, timeMs / bucketMs);
        insert.setLong(3, nowMs);
        insert.setString(4, Workload.ID_PREFIX + Workload.deviceOf(number));
        insert.setLong(5, timeMs);
        insert.setBoolean(6, true);
        insert.setLong(7, nowMs);
        insert.setInt(8, History.TIMED);
        insert.setBytes(9, fingerprint);
        insert.setString(10, Long.toString(Workload.sequenceOf(number)));
        insert.setString(11, "application/json");
        insert.setInt(12, payload.length);
        insert.setBytes(13, payload);
        insert.addBatch();
    }
}
