package dev.weir.client.feed;

import java.util.List;
import java.util.regex.Pattern;

/**
 * One answer of the server.
 *
 * @param entries empty only if the reader has caught up
 * @param cursor how far the server has looked, which with a filter is past the last entry
 */
record Page(List<FeedEntry> entries, String cursor) {
    static final Pattern CURSOR = Pattern.compile("[A-Za-z0-9._~-]{1,255}");
}
