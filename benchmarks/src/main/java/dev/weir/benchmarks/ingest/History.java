package dev.weir.benchmarks.ingest;

import dev.weir.benchmarks.Report;
import dev.weir.benchmarks.Site;
import dev.weir.domain.message.IdentityKind;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HexFormat;

/**
 * Puts a past into a store by SQL, many times faster than sending it would. The rows are the usual workload's, from its
 * start on, in the same table and indexes. They take positions that were set aside before the server started, so the
 * server need not be told.
 */
final class History {
    static final String INSERT = "INSERT INTO readings (position, time_bucket, stored_at, device, reading_time,"
            + " has_clock, received_at, identity_kind, fingerprint, message_id, media_type, payload_bytes, payload)";
    static final int TIMED = IdentityKind.TIMED.code();

    // As in the JDBC adapter.
    private static final int GENERATION_KEYS = 1_000_000;
    private static final int TRANSACTION = 200_000;

    private final Site site;
    private final Site.Engine engine;
    private final long bucketMs;

    /** Sets so many positions aside in a store that no server has used. */
    History(Site site, long positions) throws Exception {
        site.open().close();
        site.execute(
                "UPDATE feeds SET last_position = " + positions + " WHERE name = 'readings'",
                "UPDATE latest_cursor SET position = " + positions);
        this.site = site;
        this.engine = site.engine();
        this.bucketMs = site.number("SELECT bucket_ms FROM ledger");
    }

    /** Returns the device time that so many readings cover. */
    static Duration span(long readings) {
        return Workload.STEP.multipliedBy(readings / Workload.DEVICES);
    }

    /** Leaves the store with just so many readings. The server must be idle. */
    void resetTo(long readings) throws SQLException {
        site.execute(engine == Site.Engine.SQLITE ? "DELETE FROM readings" : "TRUNCATE readings");
        long perBucket = bucketMs / Workload.STEP.toMillis();
        String device = quotient("seq", perBucket) + " % " + Workload.DEVICES;
        String sequence =
                "(" + quotient("seq", perBucket * Workload.DEVICES) + " * " + perBucket + " + seq % " + perBucket + ")";
        String timeMs = "(" + Workload.START.toEpochMilli() + " + " + sequence + " * " + Workload.STEP.toMillis() + ")";
        String now = Long.toString(System.currentTimeMillis());
        fill(
                readings,
                INSERT,
                "seq + 1",
                quotient(timeMs, bucketMs),
                now,
                "CONCAT('" + Workload.ID_PREFIX + "', " + device + ")",
                timeMs,
                "TRUE",
                now,
                Integer.toString(TIMED),
                unhex("CONCAT(" + twelveDigits("seq") + ", '" + "5a".repeat(10) + "')"),
                sequence,
                "'application/json'",
                Integer.toString(Workload.PAYLOAD_BYTES),
                unhex("'" + HexFormat.of().formatHex(Workload.payload()) + "'"));
        long stored = site.number("SELECT MAX(position) FROM readings");
        Report.require(stored == readings, "the history ends at " + stored + ", not at " + readings);
    }

    /**
     * Gives a store without keys so many, a generation at a time, spread evenly as hashes are. The server closes each
     * generation and builds its filter, as it would have if they had been sent.
     */
    void addKeys(long keys) throws Exception {
        for (int generation = 0; generation < keys / GENERATION_KEYS; generation++) {
            // From the highest hash down, so that the server takes the generation for full only when it is.
            long step = (1L << 48) / GENERATION_KEYS;
            String prefix = generation == 0 ? "" : HexFormat.of().toHexDigits(generation);
            String hash = twelveDigits("(" + (GENERATION_KEYS - 1) + " - seq) * " + step) + ", " + twentyRandomDigits();
            fill(
                    GENERATION_KEYS,
                    "INSERT INTO " + (generation == 0 ? "reading_keys" : "later_keys") + " (key_hash)",
                    unhex("CONCAT('" + prefix + "', " + hash + ")"));
            Rounds.await(() -> site.number("SELECT key_generation FROM ledger"), generation + 1);
        }
        Rounds.await(() -> site.number("SELECT SUM(parts_built - part_count) FROM key_generations"), 0);
    }

    private void fill(long rows, String insert, String... values) throws SQLException {
        for (long first = 0; first < rows; first += TRANSACTION) {
            long last = Math.min(rows, first + TRANSACTION) - 1;
            String numbers = switch (engine) {
                case SQLITE ->
                    "(WITH RECURSIVE n(seq) AS (SELECT " + first + " UNION ALL SELECT seq + 1 FROM n WHERE seq < "
                            + last + ") SELECT seq FROM n)";
                case MARIADB -> "seq_" + first + "_to_" + last;
                case POSTGRESQL -> "generate_series(" + first + "::BIGINT, " + last + ") AS seq";
            };
            site.execute(insert + " SELECT " + String.join(", ", values) + " FROM " + numbers);
        }
    }

    private String quotient(String dividend, long divisor) {
        return "(" + dividend + (engine == Site.Engine.MARIADB ? " DIV " : " / ") + divisor + ")";
    }

    /** Returns SQL for a number of 48 bits in hexadecimal. */
    private String twelveDigits(String number) {
        return switch (engine) {
            case SQLITE -> "PRINTF('%012x', " + number + ")";
            case MARIADB -> "LPAD(HEX(" + number + "), 12, '0')";
            case POSTGRESQL -> "LPAD(TO_HEX(" + number + "), 12, '0')";
        };
    }

    private String twentyRandomDigits() {
        return switch (engine) {
            case SQLITE -> "HEX(RANDOMBLOB(10))";
            case MARIADB -> "LEFT(MD5(RAND()), 20)";
            case POSTGRESQL -> "LEFT(MD5(RANDOM()::TEXT), 20)";
        };
    }

    private String unhex(String hex) {
        return engine == Site.Engine.POSTGRESQL ? "DECODE(" + hex + ", 'hex')" : "UNHEX(" + hex + ")";
    }
}
