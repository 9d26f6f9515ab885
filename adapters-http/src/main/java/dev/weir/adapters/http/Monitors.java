package dev.weir.adapters.http;

import dev.weir.application.Caller;
import dev.weir.application.Grant;
import dev.weir.application.Tokens;
import dev.weir.domain.feed.ConsumerToken;
import dev.weir.support.http.Permissions;
import dev.weir.support.web.AdminToken;
import dev.weir.support.web.Credentials;
import dev.weir.support.web.Problem;
import dev.weir.support.web.Request;
import dev.weir.support.web.Route;
import dev.weir.support.web.WorkPool;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;

/** Lets in those who may read the status and the metrics: the admin, a monitor token, or a monitor of the host's. */
final class Monitors {
    private static final int QUEUED_LOOKUPS = 64;
    // Well within a scrape's timeout.
    private static final long LOOKUP_WAIT_MS = 500;

    private final AdminToken adminToken;
    private final Tokens tokens;
    private final Duration storageTimeout;
    private final WorkPool lookups = new WorkPool("weir-http-token", 1, QUEUED_LOOKUPS);

    Monitors(AdminToken adminToken, Tokens tokens, Duration storageTimeout) {
        this.adminToken = adminToken;
        this.tokens = tokens;
        this.storageTimeout = storageTimeout;
    }

    /** Returns an endpoint that starts the given one once the caller is let in. */
    Route.Endpoint admitting(Route.Endpoint endpoint) {
        return call -> call.when(identify(call.request()), caller -> {
            caller.requireMonitor();
            endpoint.serve(call);
        });
    }

    private CompletableFuture<Caller> identify(Request request) {
        String secret = Credentials.secretOf(request);
        if (ConsumerToken.isSecret(secret) && !adminToken.admits(request)) {
            return grantOf(secret)
                    .thenApply(grant -> grant.map(Grant::caller)
                            .orElseThrow(() -> Problem.unauthorized("the token is wrong, or was revoked")));
        }
        Optional<Permissions> monitor =
                request.permissions().filter(granted -> granted.scope().monitor());
        if (monitor.isPresent()) {
            return CompletableFuture.completedFuture(monitor.get().caller());
        }
        adminToken.require(request);
        return CompletableFuture.completedFuture(Caller.ADMIN);
    }

    /** While storage fails or hangs, a monitor token stays as it was last known. */
    private CompletableFuture<Optional<Grant>> grantOf(String secret) {
        Optional<Grant> cached = tokens.cached(secret);
        if (cached.isPresent()) {
            return CompletableFuture.completedFuture(cached);
        }
        boolean known = tokens.lastKnownMonitor(secret).isPresent();
        return lookUp(secret)
                .orTimeout(known ? LOOKUP_WAIT_MS : storageTimeout.toMillis(), TimeUnit.MILLISECONDS)
                .exceptionally(failure -> Optional.of(tokens.lastKnownMonitor(secret)
                        .orElseThrow(
                                () -> Problem.unavailable("storage is unavailable, so the token cannot be checked"))));
    }

    private CompletableFuture<Optional<Grant>> lookUp(String secret) {
        try {
            return CompletableFuture.supplyAsync(() -> tokens.find(secret), lookups);
        } catch (RejectedExecutionException full) {
            return CompletableFuture.failedFuture(full);
        }
    }
}
