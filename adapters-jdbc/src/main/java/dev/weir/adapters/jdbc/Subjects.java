package dev.weir.adapters.jdbc;

import dev.weir.domain.feed.Filter;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.impl.DSL;

/**
 * A filter's subjects, as SQL. A prefix is a range, since each engine orders these columns by their UTF-8 bytes. LIKE
 * has wildcards, and on SQLite it ignores case.
 */
final class Subjects {
    private Subjects() {}

    static Condition matching(Field<String> column, Filter filter) {
        String subject = filter.subject();
        if (subject != null) {
            return filter.devices().covers(subject) ? column.eq(subject) : DSL.falseCondition();
        }
        return filter.isConfined()
                ? DSL.or(filter.devices().values().stream()
                        .map(prefix -> startsWith(column, prefix))
                        .toList())
                : DSL.noCondition();
    }

    private static Condition startsWith(Field<String> column, String prefix) {
        return column.ge(prefix).and(successor(prefix).map(column::lt).orElse(DSL.noCondition()));
    }

    /** Returns the first text after all that start with the prefix, if there is one. */
    private static Optional<String> successor(String prefix) {
        if (prefix.isEmpty()) {
            return Optional.empty();
        }
        int last = prefix.codePointBefore(prefix.length());
        String head = prefix.substring(0, prefix.length() - Character.charCount(last));
        if (last == Character.MAX_CODE_POINT) {
            return successor(head);
        }
        int next = last + 1 == Character.MIN_SURROGATE ? Character.MAX_SURROGATE + 1 : last + 1;
        return Optional.of(head + Character.toString(next));
    }
}
