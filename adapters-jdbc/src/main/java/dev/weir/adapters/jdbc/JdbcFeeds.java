package dev.weir.adapters.jdbc;

import static dev.weir.adapters.jdbc.schema.Tables.FEEDS;

import dev.weir.domain.feed.Appended;
import dev.weir.domain.feed.BackPage;
import dev.weir.domain.feed.Event;
import dev.weir.domain.feed.Feed;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.FeedPublication;
import dev.weir.domain.feed.Filter;
import dev.weir.domain.feed.Page;
import dev.weir.domain.reading.PageLimit;
import java.security.SecureRandom;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

final class JdbcFeeds implements FeedPublication {
    private static final SecureRandom EPOCHS = new SecureRandom();

    private final Database database;
    private final Timelines timelines;

    JdbcFeeds(Database database, Timelines timelines) {
        this.database = database;
        this.timelines = timelines;
    }

    @Override
    public List<Feed> list() {
        return database.read(transaction -> FeedRows.fetch(transaction, DSL.noCondition()));
    }

    @Override
    public Feed describe(FeedName name) {
        return database.read(transaction -> FeedRows.describe(transaction, name));
    }

    @Override
    public long timelineEnd(FeedName name, long timeline) {
        return database.read(transaction -> Timelines.end(transaction, name, timeline));
    }

    @Override
    public Page scan(FeedName name, long afterPosition, Filter filter, PageLimit limit) {
        return database.read(transaction -> EntryRows.of(name, filter)
                .scan(transaction, FeedRows.describe(transaction, name), afterPosition, limit));
    }

    @Override
    public BackPage scanBack(FeedName name, long lastPosition, Filter filter, PageLimit limit) {
        return database.read(transaction -> EntryRows.of(name, filter)
                .scanBack(transaction, FeedRows.describe(transaction, name), lastPosition, limit));
    }

    @Override
    public boolean create(FeedName name, @Nullable Duration retention) {
        long epoch = EPOCHS.nextLong();
        return database.write(transaction -> {
            var insert =
                    BulkInsert.absentInto(transaction, FEEDS, List.of(FEEDS.NAME, FEEDS.RETENTION_MS, FEEDS.EPOCH));
            insert.add(name.value(), retention == null ? null : retention.toMillis(), epoch);
            insert.flush();
            return FeedRows.describe(transaction, name).epoch() == epoch;
        });
    }

    @Override
    public void retain(FeedName name, Duration retention) {
        database.update(transaction -> {
            FeedRows.lock(transaction, name);
            FeedRows.set(transaction, name, FEEDS.RETENTION_MS, retention.toMillis());
        });
    }

    @Override
    public Appended append(FeedName name, List<Event> events, long nowMs) {
        return database.write(transaction -> append(transaction, FeedRows.lock(transaction, name), events, nowMs));
    }

    /** The transaction holds the feed's lock. */
    Appended append(Transaction transaction, Feed feed, List<Event> events, long nowMs) throws SQLException {
        Collection<Event> unknown = EventRows.claim(transaction, feed.name(), events, nowMs);
        Feed extended = feed;
        if (!unknown.isEmpty()) {
            Timelines.Timeline timeline = timelines.open(transaction, feed.name());
            long lastPosition = EventRows.insert(transaction, feed, timeline.id(), unknown, nowMs);
            timelines.extendFeed(transaction, timeline, lastPosition);
            extended = feed.extendedTo(lastPosition, timeline.id());
        }
        return new Appended(unknown.size(), events.size() - unknown.size(), extended.end());
    }

    @Override
    public void renewEpochs() {
        database.update(transaction -> {
            transaction.sql().update(FEEDS).set(FEEDS.EPOCH, FEEDS.EPOCH).execute();
            for (Feed feed : FeedRows.fetch(transaction, DSL.noCondition())) {
                FeedRows.set(transaction, feed.name(), FEEDS.EPOCH, EPOCHS.nextLong());
            }
        });
    }
}
