package dev.weir.domain.feed;

import java.util.List;

/**
 * What one read of a feed found.
 *
 * @param feed as it was when the entries were read
 * @param scannedTo the position up to which there is no matching entry but these
 */
public record Page(Feed feed, List<Entry> entries, long scannedTo) {

    /** Returns where to go on from. */
    public Cursor next() {
        return feed.cursorAt(scannedTo);
    }

    public boolean reachesEnd() {
        return scannedTo >= feed.lastPosition();
    }
}
