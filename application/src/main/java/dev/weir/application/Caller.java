package dev.weir.application;

import static java.util.Objects.requireNonNull;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.device.DevicePrefixes;
import dev.weir.domain.failure.AccessDeniedException;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.Filter;
import dev.weir.domain.feed.Scope;
import dev.weir.domain.internal.Text;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An authenticated caller, and what they may do. A check that fails throws {@link AccessDeniedException}. No check asks
 * storage, so a refusal never tells whether a feed or a device exists.
 *
 * <pre>{@code
 * Caller caller = weir.tokens().find(secret).orElseThrow().caller();
 * Page page = weir.feeds().read(FeedName.LATEST, null, caller.confine(FeedName.LATEST, Filter.ALL), 100);
 * }</pre>
 */
public final class Caller {
    public static final Caller ADMIN = new Caller(Scope.NONE, null);

    private final Scope scope;
    private final @Nullable Grant grant;

    Caller(Scope scope, @Nullable Grant grant) {
        this.scope = scope;
        this.grant = grant;
    }

    /** Returns a caller without a token, whom the host application has authenticated. */
    public static Caller of(Scope scope) {
        return new Caller(requireNonNull(scope, "scope"), null);
    }

    /** Returns the grant of the caller's token, which tells when it is revoked. */
    public Optional<Grant> grant() {
        return Optional.ofNullable(grant);
    }

    public void requireAdmin() {
        require(false, "do this: it takes " + (grant == null ? "an admin" : "the admin token"));
    }

    /** Checks that the caller may read the feed, and returns the filter to read it with. */
    public Filter confine(FeedName feed, Filter wanted) {
        require(scope.read().contains(feed), "read " + feed);
        return feed.isBuiltIn() && !scope.devices().isAll() ? wanted.confinedTo(scope.devices()) : wanted;
    }

    public void requireAppend(FeedName feed) {
        require(scope.append().contains(feed), "append to " + feed);
    }

    /** Checks that the caller may read the device's history and series. */
    public void requireHistoryOf(DeviceId device) {
        DevicePrefixes own = scope.devices();
        require(!own.isAll() && own.covers(device.value()), "read the history of " + device);
    }

    /** Checks that the caller may read the status and the metrics. */
    public void requireMonitor() {
        require(scope.monitor(), "read the status or the metrics");
    }

    /** Checks that the caller may list feeds, and returns the test of those that they are shown. */
    public Predicate<FeedName> listedFeeds() {
        require(!scope.equals(Scope.MONITOR), "list feeds");
        return feed ->
                isAdmin() || scope.read().contains(feed) || scope.append().contains(feed);
    }

    private boolean isAdmin() {
        return equals(ADMIN);
    }

    private void require(boolean allowed, String what) {
        if (!allowed && !isAdmin()) {
            String who = grant == null
                    ? "this user"
                    : "the token " + Text.quote(grant.token().name());
            throw new AccessDeniedException(who + " may not " + what);
        }
    }
}
