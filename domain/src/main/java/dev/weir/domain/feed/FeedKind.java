package dev.weir.domain.feed;

/** What keeps a feed from growing for ever. */
public enum FeedKind {
    /** Entries say what happened, and leave the feed when its retention has passed. */
    EVENT,
    /** Each entry is the whole state of its subject, and leaves the feed once a later one has replaced it. */
    STATE
}
