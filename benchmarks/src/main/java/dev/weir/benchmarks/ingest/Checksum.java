package dev.weir.benchmarks.ingest;

import dev.weir.benchmarks.Report;
import dev.weir.benchmarks.Site;
import java.sql.SQLException;

/**
 * The count of a set of readings, and a sum over their devices and sequences. A lost or doubled reading changes the
 * count; one of each, nearly always the sum.
 */
final class Checksum {
    // Unlike that of sequences, so that swapping a device and a sequence changes the sum.
    private static final long DEVICE_OFFSET = 10_007;

    private long count;
    private long sum;

    static Checksum of(int[] readingsByDevice) {
        var checksum = new Checksum();
        for (int device = 0; device < readingsByDevice.length; device++) {
            for (int sequence = 0; sequence < readingsByDevice[device]; sequence++) {
                checksum.add(device, sequence);
            }
        }
        return checksum;
    }

    void add(long device, long sequence) {
        count++;
        sum += (device + DEVICE_OFFSET) * (sequence + 1);
    }

    /** Fails unless the readings after this position are just these. The SQL gives a row's sequence. */
    void requireStored(Site site, long afterPosition, String sequenceSql) throws SQLException {
        String whole = site.engine() == Site.Engine.POSTGRESQL ? "BIGINT" : "INTEGER";
        long[] stored = site.numbers("SELECT COUNT(*), SUM((CAST(SUBSTR(device, " + (Workload.ID_PREFIX.length() + 1)
                + ") AS " + whole + ") + " + DEVICE_OFFSET + ") * (CAST(" + sequenceSql + " AS " + whole
                + ") + 1)) FROM readings WHERE position > " + afterPosition);
        Report.require(
                stored[0] == count && stored[1] == sum,
                count + " readings with checksum " + sum + " were acknowledged, and " + stored[0] + " with checksum "
                        + stored[1] + " are stored");
        Report.line("    audit: %,d acknowledged, each stored once", count);
    }
}
