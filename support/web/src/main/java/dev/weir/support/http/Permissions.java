package dev.weir.support.http;

import static java.util.Objects.requireNonNull;

import dev.weir.application.Caller;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.Scope;
import java.util.List;
import java.util.Set;

/**
 * What a caller whom the host has authenticated may do without a Weir token.
 *
 * @param admin whether they may do all that the admin token may
 * @param scope what they may do otherwise, under the rules for a token of that scope
 */
public record Permissions(boolean admin, Scope scope) {
    public static final Permissions ADMIN = new Permissions(true, Scope.NONE);
    public static final Permissions MONITOR = new Permissions(false, Scope.MONITOR);
    public static final Permissions NONE = new Permissions(false, Scope.NONE);

    public Permissions {
        requireNonNull(scope, "scope");
    }

    /** For whole feeds. */
    public Permissions(boolean admin, Set<FeedName> read, Set<FeedName> append) {
        this(admin, Scope.ofFeeds(read, append));
    }

    public static Permissions toRead(FeedName... feeds) {
        return new Permissions(false, Set.copyOf(List.of(feeds)), Set.of());
    }

    public static Permissions toAppend(FeedName... feeds) {
        return new Permissions(false, Set.of(), Set.copyOf(List.of(feeds)));
    }

    /** For a customer: the built-in feeds, history and series, of the devices with these prefixes. */
    public static Permissions toDevices(String... prefixes) {
        return new Permissions(false, Scope.ofDevices(prefixes));
    }

    public Caller caller() {
        return admin ? Caller.ADMIN : Caller.of(scope);
    }
}
