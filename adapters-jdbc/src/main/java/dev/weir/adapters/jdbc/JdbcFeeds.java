package dev.weir.adapters.jdbc;

import static dev.weir.adapters.jdbc.schema.Tables.FEEDS;
import static dev.weir.adapters.jdbc.schema.Tables.READINGS;

import dev.weir.domain.feed.Content;
import dev.weir.domain.feed.Entry;
import dev.weir.domain.feed.Feed;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.FeedPublication;
import dev.weir.domain.feed.Filter;
import dev.weir.domain.feed.Page;
import dev.weir.domain.feed.UnknownFeedException;
import dev.weir.domain.page.PageLimit;
import dev.weir.domain.reading.Reading;
import java.util.List;
import org.jooq.Condition;
import org.jooq.impl.DSL;

final class JdbcFeeds implements FeedPublication {
    // A filter may match nothing for millions of rows, and no one call should walk them all.
    private static final int FILTERED_POSITIONS = 100_000;

    private final Database database;

    JdbcFeeds(Database database) {
        this.database = database;
    }

    @Override
    public Feed describe(FeedName name) {
        return database.read(transaction -> describe(transaction, name));
    }

    private static Feed describe(Transaction transaction, FeedName name) {
        return transaction
                .sql()
                .select(FEEDS.EPOCH, FEEDS.LAST_POSITION)
                .from(FEEDS)
                .where(FEEDS.NAME.eq(name.value()))
                .fetchOptional(row -> new Feed(name, row.value1(), row.value2()))
                .orElseThrow(() -> new UnknownFeedException(name));
    }

    @Override
    public Page scan(FeedName name, long afterPosition, Filter filter, PageLimit limit) {
        return database.read(transaction -> {
            Feed feed = describe(transaction, name);
            long ahead = feed.lastPosition() - afterPosition;
            if (ahead <= 0 || (filter.type() != null && !filter.type().equals(Content.OfReading.TYPE))) {
                return new Page(feed, List.of(), feed.lastPosition());
            }
            long until = afterPosition + (filter.subject() == null ? ahead : Math.min(ahead, FILTERED_POSITIONS));
            Condition wanted = READINGS.POSITION
                    .gt(afterPosition)
                    .and(filter.subject() == null ? DSL.noCondition() : READINGS.DEVICE.eq(filter.subject()));
            var sizes = transaction
                    .sql()
                    .select(READINGS.POSITION, READINGS.PAYLOAD_BYTES)
                    .from(READINGS)
                    .where(wanted, READINGS.POSITION.le(until))
                    .orderBy(READINGS.POSITION)
                    .limit(limit.items());
            List<Long> positions = SizedKeys.fitting(sizes, limit);
            if (positions.isEmpty()) {
                return new Page(feed, List.of(), until);
            }
            long last = positions.get(positions.size() - 1);
            List<Reading> readings = ReadingRows.fetch(transaction, wanted.and(READINGS.POSITION.le(last)));
            return new Page(feed, readings.stream().map(Entry::of).toList(), last);
        });
    }
}
