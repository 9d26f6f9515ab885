package dev.weir.adapters.jdbc;

import static dev.weir.adapters.jdbc.schema.Tables.EVENTS;
import static dev.weir.adapters.jdbc.schema.Tables.LATEST;
import static dev.weir.adapters.jdbc.schema.Tables.READINGS;

import dev.weir.domain.feed.BackPage;
import dev.weir.domain.feed.Content;
import dev.weir.domain.feed.Entry;
import dev.weir.domain.feed.Feed;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.Filter;
import dev.weir.domain.feed.Page;
import dev.weir.domain.reading.PageLimit;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.SortField;
import org.jooq.Table;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/**
 * The rows that hold one feed's entries, and how to scan them for one filter.
 *
 * @param ofFeed tells the feed's rows from the others in the table
 * @param matching the filter, as SQL
 * @param unindexed whether rows must be looked at one by one to apply the filter
 */
record EntryRows(
        Table<?> table,
        Field<Long> position,
        Field<Integer> size,
        Condition ofFeed,
        Condition matching,
        boolean unindexed,
        Fetch fetch) {

    // A filter may match nothing for millions of rows, and no one call should scan them all.
    private static final int WALKED_POSITIONS = 100_000;

    static EntryRows of(FeedName name, Filter filter) {
        Condition all = DSL.noCondition();
        boolean byPrefix = filter.isConfined() && filter.subject() == null;
        Condition isReading =
                filter.type() == null || filter.type().equals(Content.OfReading.TYPE) ? all : DSL.falseCondition();
        if (name.equals(FeedName.READINGS)) {
            Condition matching = isReading.and(Subjects.matching(READINGS.DEVICE, filter));
            return new EntryRows(
                    READINGS,
                    READINGS.POSITION,
                    MessageColumns.size(READINGS),
                    all,
                    matching,
                    filter.subject() != null || byPrefix,
                    (transaction, which) -> ReadingRows.fetch(transaction, which).stream()
                            .map(Entry::of)
                            .toList());
        }
        if (name.equals(FeedName.LATEST)) {
            Condition matching = isReading.and(Subjects.matching(LATEST.DEVICE, filter));
            return new EntryRows(
                    LATEST, LATEST.POSITION, MessageColumns.size(LATEST), all, matching, byPrefix, JdbcLatest::fetch);
        }
        Condition matching = Subjects.matching(EVENTS.SUBJECT, filter).and(is(EVENTS.TYPE, filter.type()));
        return new EntryRows(
                EVENTS,
                EVENTS.POSITION,
                EVENTS.PAYLOAD_BYTES,
                EventRows.of(name),
                matching,
                filter.type() != null || byPrefix,
                EventRows::fetch);
    }

    private static Condition is(Field<String> column, @Nullable String value) {
        return value == null ? DSL.noCondition() : column.eq(value);
    }

    Page scan(Transaction transaction, Feed feed, long afterPosition, PageLimit limit) throws SQLException {
        long after = Math.max(afterPosition, feed.expiredTo());
        long until = feed.lastPosition();
        if (after >= until) {
            return new Page(feed, List.of(), until);
        }
        if (unindexed) {
            long first =
                    first(transaction, within(after, until), position.asc()).orElse(until);
            until = Math.min(until, first + WALKED_POSITIONS);
        }
        SizedKeys.Fit fit = fit(transaction, within(after, until), position.asc(), limit);
        List<Long> positions = fit.keys();
        if (positions.isEmpty()) {
            return new Page(feed, List.of(), until);
        }
        long last = positions.get(positions.size() - 1);
        List<Entry> entries =
                fetch.apply(transaction, within(positions.get(0) - 1, last).and(matching));
        return Page.of(feed, entries.iterator(), fit.isAll() ? until : last, limit);
    }

    BackPage scanBack(Transaction transaction, Feed feed, long lastPosition, PageLimit limit) throws SQLException {
        long after = feed.expiredTo();
        long until = Math.min(lastPosition, feed.lastPosition());
        if (unindexed) {
            long first =
                    first(transaction, within(after, until), position.desc()).orElse(after);
            after = Math.max(after, first - WALKED_POSITIONS);
        }
        SizedKeys.Fit fit = fit(transaction, within(after, until), position.desc(), limit);
        List<Long> positions = fit.keys();
        if (positions.isEmpty()) {
            return new BackPage(feed, List.of(), after);
        }
        long below = positions.get(positions.size() - 1) - 1;
        var entries = new ArrayList<>(
                fetch.apply(transaction, within(below, positions.get(0)).and(matching)));
        Collections.reverse(entries);
        return BackPage.of(feed, entries.iterator(), fit.isAll() ? after : below, limit);
    }

    private Condition within(long after, long until) {
        return ofFeed.and(position.gt(after)).and(position.le(until));
    }

    /** Finds the first row, matching or not, so that a gap left by compaction costs one step however wide it is. */
    private Optional<Long> first(Transaction transaction, Condition range, SortField<Long> order) {
        return transaction
                .sql()
                .select(position)
                .from(table)
                .where(range)
                .orderBy(order)
                .limit(1)
                .fetchOptional(position);
    }

    private SizedKeys.Fit fit(Transaction transaction, Condition range, SortField<Long> order, PageLimit limit)
            throws SQLException {
        var sizes = transaction
                .sql()
                .select(position, size)
                .from(table)
                .where(range, matching)
                .orderBy(order)
                .limit(limit.items());
        return SizedKeys.fit(sizes, limit);
    }

    /** Returns the entries in position order. */
    interface Fetch {
        List<Entry> apply(Transaction transaction, Condition which) throws SQLException;
    }
}
