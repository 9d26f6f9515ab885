package dev.weir.domain.feed;

import java.time.Duration;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A feed's settings and its current positions.
 *
 * @param retention null for a state feed, and only then
 * @param epoch chosen at random when the feed is made
 * @param lastPosition the highest position ever committed; 0 at first
 * @param timeline the {@linkplain Cursor timeline} that wrote the last position
 * @param expiredTo the position of the last entry that retention has removed; 0 at first
 * @param compactedTo the entries up to this position have replaced those before them
 * @param erasures rises whenever an erasure may have removed entries, so that cached copies are dropped too
 */
public record Feed(
        FeedName name,
        @Nullable Duration retention,
        long epoch,
        long lastPosition,
        long timeline,
        long expiredTo,
        long compactedTo,
        long erasures) {
    public FeedKind kind() {
        return retention == null ? FeedKind.STATE : FeedKind.EVENT;
    }

    /** Returns the entry's id, which is the cursor that follows it and never changes. */
    public Cursor cursorOf(Entry entry) {
        return new Cursor(epoch, entry.position(), entry.timeline());
    }

    /** Returns a cursor for any position up to the last, whether or not an entry is there. */
    public Cursor cursorAt(long position) {
        return new Cursor(epoch, position, timeline);
    }

    /** Returns the cursor from which a reader gets all that the feed still has. */
    public Cursor start() {
        return cursorAt(expiredTo);
    }

    /** Returns the cursor from which a reader gets only future entries. */
    public Cursor end() {
        return cursorAt(lastPosition);
    }

    /** Returns this feed with its last position advanced to the given one, if that is later. */
    public Feed extendedTo(long position, long itsTimeline) {
        return position <= lastPosition
                ? this
                : new Feed(name, retention, epoch, position, itsTimeline, expiredTo, compactedTo, erasures);
    }

    /**
     * Checks that a reader can resume from the cursor and miss nothing.
     *
     * @param timelineEnd gives the last position of an earlier timeline
     * @throws CursorGoneException if it cannot
     */
    public void check(Cursor cursor, LongUnaryOperator timelineEnd) {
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
        if (cursor.timeline() != timeline && cursor.position() > timelineEnd.applyAsLong(cursor.timeline())) {
            throw new CursorGoneException(
                    "the store has been restored, and " + name + " lacks entries that the cursor has passed");
        }
    }

    /**
     * Checks that this feed takes the event.
     *
     * @throws IllegalArgumentException if it does not
     */
    public void check(Event event) {
        kind().check(name, event);
    }
}
