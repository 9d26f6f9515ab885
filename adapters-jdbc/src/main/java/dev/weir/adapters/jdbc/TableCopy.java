package dev.weir.adapters.jdbc;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import org.jooq.Cursor;
import org.jooq.Field;
import org.jooq.Record;
import org.jooq.Table;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** Streams one table's rows into another database, and holds only the rows of one commit. */
final class TableCopy {

    private static final int FETCH_BYTES = 4 * 1024 * 1024;
    // Allowed for the rest of a row, of which attributes are the largest part.
    private static final int OTHER_BYTES = 16 * 1024;
    private static final int COMMIT_ROWS = 20_000;
    private static final int COMMIT_BYTES = 4 * 1024 * 1024;
    private static final int SCAN_TIMEOUT_MS = 60 * 60 * 1000;

    private TableCopy() {}

    /** Replaces the target's rows, since a migration makes some, and reports how many each commit wrote. */
    static void copy(Transaction snapshot, Table<?> table, Database target, IntConsumer onCommit) {
        target.update(transaction -> transaction.sql().deleteFrom(table).execute());
        // Without a fetch size, a driver may read the whole table into memory.
        int fetchSize = (int) Math.max(1, FETCH_BYTES / (largestPayload(snapshot, table) + OTHER_BYTES));
        try (Cursor<? extends Record> rows =
                snapshot.sql().selectFrom(table).fetchSize(fetchSize).fetchLazy()) {
            while (rows.hasNext()) {
                List<@Nullable Object[]> chunk = nextChunk(rows);
                target.update(transaction -> {
                    var insert = BulkInsert.into(transaction, table, List.of(table.fields()));
                    for (@Nullable Object[] row : chunk) {
                        insert.add(row);
                    }
                    insert.flush();
                });
                onCommit.accept(chunk.size());
            }
        }
    }

    private static List<@Nullable Object[]> nextChunk(Cursor<? extends Record> rows) {
        var chunk = new ArrayList<@Nullable Object[]>();
        long bytes = 0;
        while (chunk.size() < COMMIT_ROWS && bytes < COMMIT_BYTES && rows.hasNext()) {
            @Nullable Object[] row = rows.fetchNext().intoArray();
            chunk.add(row);
            for (Object value : row) {
                bytes += value instanceof byte[] blob ? blob.length : value instanceof String text ? text.length() : 0;
            }
        }
        return chunk;
    }

    private static long largestPayload(Transaction snapshot, Table<?> table) {
        for (Field<?> column : table.fields()) {
            if (column.getName().equals("payload_bytes") || column.getName().equals("packed_bytes")) {
                return scan(snapshot, DSL.max(column), table);
            }
        }
        return 0;
    }

    static long count(Database database, Table<?> table) {
        return database.read(transaction -> scan(transaction, DSL.count(), table));
    }

    /** Reading all of a large table takes longer than a connection usually waits for an answer. */
    private static long scan(Transaction transaction, Field<?> aggregate, Table<?> table) {
        return transaction.sql().connectionResult(connection -> {
            int usualMs = connection.getNetworkTimeout();
            connection.setNetworkTimeout(Runnable::run, SCAN_TIMEOUT_MS);
            try {
                return transaction.sql().select(aggregate).from(table).fetchSingle(0, long.class);
            } finally {
                connection.setNetworkTimeout(Runnable::run, usualMs);
            }
        });
    }
}
