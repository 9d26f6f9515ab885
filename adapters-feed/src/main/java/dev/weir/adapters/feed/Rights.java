package dev.weir.adapters.feed;

import dev.weir.application.Caller;
import dev.weir.application.Grant;
import dev.weir.domain.feed.FeedName;
import dev.weir.support.http.Permissions;
import dev.weir.support.web.Problem;
import java.util.Optional;

/** What a caller may do, by their token or by the host's word. A check that fails throws. */
sealed interface Rights {
    void requireAdmin();

    void requireRead(FeedName feed);

    void requireAppend(FeedName feed);

    /** Tells whether the feed may be listed for this caller. */
    boolean knowsOf(FeedName feed);

    /** Returns the grant of a consumer token, which tells when it is revoked. */
    Optional<Grant> grant();

    record ByToken(Caller caller) implements Rights {
        @Override
        public void requireAdmin() {
            caller.requireAdmin();
        }

        @Override
        public void requireRead(FeedName feed) {
            caller.requireRead(feed);
        }

        @Override
        public void requireAppend(FeedName feed) {
            caller.requireAppend(feed);
        }

        @Override
        public boolean knowsOf(FeedName feed) {
            return caller.knowsOf(feed);
        }

        @Override
        public Optional<Grant> grant() {
            return caller.grant();
        }
    }

    record ByHost(Permissions permissions) implements Rights {
        @Override
        public void requireAdmin() {
            require(permissions.admin(), "do this: it takes an admin");
        }

        @Override
        public void requireRead(FeedName feed) {
            require(permissions.mayRead(feed), "read " + feed);
        }

        @Override
        public void requireAppend(FeedName feed) {
            require(permissions.mayAppend(feed), "append to " + feed);
        }

        @Override
        public boolean knowsOf(FeedName feed) {
            return permissions.mayRead(feed) || permissions.mayAppend(feed);
        }

        @Override
        public Optional<Grant> grant() {
            return Optional.empty();
        }

        private static void require(boolean allowed, String what) {
            if (!allowed) {
                throw Problem.forbidden("this user may not " + what);
            }
        }
    }
}
