package dev.weir.application;

import dev.weir.domain.failure.StorageException;
import dev.weir.domain.feed.Cursor;
import dev.weir.domain.feed.CursorGoneException;
import dev.weir.domain.feed.Feed;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.FeedPublication;
import dev.weir.domain.feed.Filter;
import dev.weir.domain.feed.Page;
import dev.weir.domain.feed.UnknownFeedException;
import dev.weir.domain.page.PageLimit;
import org.jspecify.annotations.Nullable;

/**
 * Reading feeds. Calls block. They throw {@link UnknownFeedException} for a wrong name, and {@link StorageException} if
 * storage fails.
 */
public final class Feeds {

    private final FeedPublication publication;

    Feeds(FeedPublication publication) {
        this.publication = publication;
    }

    /** Returns the cursor from which a reader gets only what is yet to come. */
    public Cursor end(FeedName name) {
        Feed feed = publication.describe(name);
        return feed.cursorAt(feed.lastPosition());
    }

    /**
     * Returns 1 to 1,000 entries that follow the cursor, or from the start if it is null. The page is empty only if the
     * reader has caught up.
     *
     * @throws CursorGoneException if going on from the cursor could skip entries
     */
    public Page read(FeedName name, @Nullable Cursor after, Filter filter, int limit) {
        PageLimit pageLimit = PageLimit.of(limit);
        Cursor from = after;
        while (true) {
            Page page = publication.scan(name, from == null ? 0 : from.position(), filter, pageLimit);
            if (from != null) {
                page.feed().check(from);
            }
            if (!page.entries().isEmpty() || page.reachesEnd()) {
                return page;
            }
            from = page.next();
        }
    }
}
