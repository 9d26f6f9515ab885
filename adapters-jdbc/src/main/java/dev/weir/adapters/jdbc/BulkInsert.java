package dev.weir.adapters.jdbc;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.Index;
import org.jooq.Table;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** Inserts many rows through plain JDBC, since building a jOOQ parameter for each value would cost more than the row. */
final class BulkInsert {
    private static final int HELD_ROWS = 500;
    // For a packet over 128 KiB, MariaDB's driver allocates 1 MiB, and over that 16 MiB, again in each transaction.
    private static final int HELD_BYTES = 80 * 1024;

    private final Transaction transaction;
    private final Insert insert;
    private final List<@Nullable Object[]> rows = new ArrayList<>();
    private int bytes;

    private BulkInsert(Transaction transaction, Table<?> table, List<Field<?>> columns, boolean unlessPresent) {
        DSLContext sql = transaction.sql();
        List<String> names = columns.stream()
                .map(column -> sql.render(column.getUnqualifiedName()))
                .toList();
        this.transaction = transaction;
        this.insert = new Insert(
                "insert into " + sql.render(table) + " (" + String.join(", ", names) + ") ",
                columns,
                unlessPresent ? transaction.dialect().unlessPresent(names.get(0), identityOf(table, sql)) : "");
    }

    static BulkInsert into(Transaction transaction, Table<?> table, List<Field<?>> columns) {
        return new BulkInsert(transaction, table, columns, false);
    }

    /**
     * Leaves out each row that has the identity of an earlier one: the table's unique index, or else its primary key. A
     * clash on the primary key alone, as of two readings at one position, fails.
     */
    static BulkInsert absentInto(Transaction transaction, Table<?> table, List<Field<?>> columns) {
        return new BulkInsert(transaction, table, columns, true);
    }

    private static List<String> identityOf(Table<?> table, DSLContext sql) {
        return table.getIndexes().stream()
                .filter(Index::getUnique)
                .flatMap(index -> index.getFields().stream())
                .map(column -> sql.render(DSL.name(column.getName())))
                .toList();
    }

    /** Takes a Long, Integer, Boolean, String, byte[] or null for each column. */
    void add(@Nullable Object... values) throws SQLException {
        rows.add(values);
        for (Object value : values) {
            bytes += value instanceof byte[] blob ? blob.length : value instanceof String text ? text.length() : 0;
        }
        if (rows.size() == HELD_ROWS || bytes >= HELD_BYTES) {
            flush();
        }
    }

    /** Sends the rows that are still held. */
    void flush() throws SQLException {
        if (!rows.isEmpty()) {
            transaction.dialect().insert(transaction.connection(), insert, rows);
        }
        rows.clear();
        bytes = 0;
    }
}
