package dev.weir.domain.feed;

/**
 * The outcome of an append.
 *
 * @param events how many were new
 * @param duplicates how many the feed knew already
 * @param end a reader that has come this far has passed them all
 */
public record Appended(int events, int duplicates, Cursor end) {}
