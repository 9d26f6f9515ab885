package dev.weir.adapters.jdbc;

import java.util.List;
import org.jooq.TableField;

/** The answers that SQLite's and PostgreSQL's {@link Dialect} share. */
final class CommonSql {
    private CommonSql() {}

    static String onConflictDoNothing(List<String> identity) {
        return " on conflict " + (identity.isEmpty() ? "" : "(" + String.join(", ", identity) + ")") + " do nothing";
    }

    static void deleteById(Transaction transaction, TableField<?, Long> id, List<Long> ids) {
        for (List<Long> chunk : Chunks.of(ids)) {
            transaction.sql().deleteFrom(id.getTable()).where(id.in(chunk)).execute();
        }
    }
}
