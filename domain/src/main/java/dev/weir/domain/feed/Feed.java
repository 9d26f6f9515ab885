package dev.weir.domain.feed;

/**
 * A feed, and how far it has come.
 *
 * @param epoch chosen at random when the feed is made
 * @param lastPosition the highest position ever committed; 0 at first
 */
public record Feed(FeedName name, long epoch, long lastPosition) {

    public Cursor cursorAt(long position) {
        return new Cursor(epoch, position);
    }

    /**
     * Checks that a reader can go on from the cursor and miss nothing.
     *
     * @throws CursorGoneException if it cannot
     */
    public void check(Cursor cursor) {
        if (cursor.epoch() != epoch) {
            throw new CursorGoneException("the cursor is of another feed, or of " + name + " before it was rebuilt");
        }
        if (cursor.position() > lastPosition) {
            throw new CursorGoneException("the cursor is past the end of " + name);
        }
    }
}
