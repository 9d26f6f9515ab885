package dev.weir.domain.feed;

/**
 * A read that is confined to some devices has used its time on the entries of others, and has not reached the feed's
 * end. The node remembers how far it came, so the same query goes on from there.
 */
public final class SearchUnfinishedException extends RuntimeException {
    public SearchUnfinishedException(FeedName feed) {
        super("the search of " + feed + " for your devices is not finished; the same request goes on with it");
    }
}
