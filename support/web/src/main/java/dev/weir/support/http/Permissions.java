package dev.weir.support.http;

import dev.weir.domain.feed.FeedName;
import java.util.List;
import java.util.Set;

/**
 * What a caller whom the host has authenticated may do without a Weir token.
 *
 * @param admin whether they may do all that the admin token may
 * @param read the feeds that they may read
 * @param append the feeds that they may append to
 */
public record Permissions(boolean admin, Set<FeedName> read, Set<FeedName> append) {
    public static final Permissions ADMIN = new Permissions(true, Set.of(), Set.of());
    public static final Permissions NONE = new Permissions(false, Set.of(), Set.of());

    public Permissions {
        read = Set.copyOf(read);
        append = Set.copyOf(append);
    }

    public static Permissions toRead(FeedName... feeds) {
        return new Permissions(false, Set.copyOf(List.of(feeds)), Set.of());
    }

    public static Permissions toAppend(FeedName... feeds) {
        return new Permissions(false, Set.of(), Set.copyOf(List.of(feeds)));
    }

    public boolean mayRead(FeedName feed) {
        return admin || read.contains(feed);
    }

    public boolean mayAppend(FeedName feed) {
        return admin || append.contains(feed);
    }
}
