package dev.weir.adapters.feed;

import dev.weir.application.Grant;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.text.Text;
import io.undertow.util.StatusCodes;
import org.jspecify.annotations.Nullable;

/**
 * Someone who has shown a good token, and what they may do.
 *
 * @param grant null for the admin
 */
record Caller(@Nullable Grant grant) {
    static final Caller ADMIN = new Caller(null);

    void requireAdmin() {
        if (grant != null) {
            throw forbidden(grant, "do this: it takes the admin token");
        }
    }

    void requireRead(FeedName feed) {
        if (grant != null && !grant.token().read().contains(feed)) {
            throw forbidden(grant, "read " + feed);
        }
    }

    void requireAppend(FeedName feed) {
        if (grant != null && !grant.token().append().contains(feed)) {
            throw forbidden(grant, "append to " + feed);
        }
    }

    boolean knowsOf(FeedName feed) {
        return grant == null
                || grant.token().read().contains(feed)
                || grant.token().append().contains(feed);
    }

    /** Has the call fail if the token is revoked while it is open. */
    void holdFor(Call call) {
        if (grant != null) {
            Runnable revoked = () -> call.post(() -> call.fail(Problem.unauthorized("the token was revoked")));
            call.onEnd(() -> grant.removeRevocationListener(revoked));
            grant.addRevocationListener(revoked);
        }
    }

    private static Problem forbidden(Grant grant, String what) {
        return new Problem(
                StatusCodes.FORBIDDEN, "the token " + Text.quote(grant.token().name()) + " may not " + what);
    }
}
