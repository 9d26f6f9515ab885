package dev.weir.domain.feed;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A feed, and how far it has come.
 *
 * @param retention null for a state feed, and only then
 * @param epoch chosen at random when the feed is made, and again after a restore
 * @param lastPosition the highest position ever committed; 0 at first
 * @param expiredTo the position of the last entry that retention has taken; 0 at first
 * @param compactedTo the entries up to this position have replaced those before them
 * @param erasures goes up whenever an erasure may have taken entries, so that copies of them are dropped too
 */
public record Feed(
        FeedName name,
        @Nullable Duration retention,
        long epoch,
        long lastPosition,
        long expiredTo,
        long compactedTo,
        long erasures) {
    public FeedKind kind() {
        return retention == null ? FeedKind.STATE : FeedKind.EVENT;
    }

    public Cursor cursorAt(long position) {
        return new Cursor(epoch, position);
    }

    /** Returns the cursor from which a reader gets only what is yet to come. */
    public Cursor end() {
        return cursorAt(lastPosition);
    }

    public Feed endingAt(long position) {
        return new Feed(name, retention, epoch, position, expiredTo, compactedTo, erasures);
    }

    /**
     * Checks that a reader can go on from the cursor and miss nothing.
     *
     * @throws CursorGoneException if it cannot
     */
    public void check(Cursor cursor) {
        if (cursor.epoch() != epoch) {
            throw new CursorGoneException(
                    "the cursor is of another feed, or of " + name + " before it was rebuilt or restored");
        }
        if (cursor.position() > lastPosition) {
            throw new CursorGoneException("the cursor is past the end of " + name);
        }
        if (cursor.position() < expiredTo) {
            throw new CursorGoneException("entries that follow the cursor have outlived the retention of " + name);
        }
    }

    /**
     * Checks that this feed takes the event.
     *
     * @throws IllegalArgumentException if it does not
     */
    public void check(Event event) {
        if (kind() == FeedKind.STATE && event.subject() == null) {
            throw new IllegalArgumentException(event + " has no subject, which the state feed " + name + " needs");
        }
        if (kind() == FeedKind.EVENT && event.isTombstone()) {
            throw new IllegalArgumentException(event + " is a DELETE, but " + name + " is not a state feed");
        }
    }
}
