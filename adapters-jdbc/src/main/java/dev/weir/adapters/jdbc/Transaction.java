package dev.weir.adapters.jdbc;

import java.sql.Connection;
import org.jooq.DSLContext;
import org.jooq.Table;

/**
 * One open transaction. Queries go through jOOQ; bulk inserts use the connection itself.
 *
 * @param connection for Weir's own statements; see {@link Dialect#forAnyText}
 * @param hostConnection the same as the data source gave it, for the host's statements
 */
record Transaction(
        DSLContext sql,
        Connection connection,
        Connection hostConnection,
        Dialect dialect,
        String tablePrefix,
        KeyFilterCache keyFilters) {
    /** Returns the table for a query that must use the index, which is named without the table prefix. */
    Table<?> usingIndex(Table<?> table, String index) {
        return dialect.usingIndex(table, tablePrefix + index);
    }
}
