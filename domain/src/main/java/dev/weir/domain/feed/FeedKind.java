package dev.weir.domain.feed;

/** What keeps a feed from growing for ever. */
public enum FeedKind {
    /** Entries say what happened, and leave the feed when its retention has passed. */
    EVENT,
    /** Each entry is the whole state of its subject, and leaves the feed once a later one has replaced it. */
    STATE;

    /**
     * Checks that a feed of this kind takes the event.
     *
     * @throws IllegalArgumentException if it does not
     */
    public void check(FeedName name, Event event) {
        if (this == STATE && event.subject() == null) {
            throw new IllegalArgumentException(event + " has no subject, which the state feed " + name + " needs");
        }
        if (this == EVENT && event.isTombstone()) {
            throw new IllegalArgumentException(event + " is a DELETE, but " + name + " is not a state feed");
        }
    }
}
