package dev.weir.adapters.feed;

import dev.weir.application.Caller;
import dev.weir.application.Tokens;
import dev.weir.domain.feed.ConsumerToken;
import dev.weir.support.http.Permissions;
import dev.weir.support.web.AdminToken;
import dev.weir.support.web.Call;
import dev.weir.support.web.Credentials;
import dev.weir.support.web.Problem;
import dev.weir.support.web.Request;
import dev.weir.support.web.Route;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;

/** Finds out who is calling. No message of its own ever holds a token. */
final class Access {
    private final AdminToken adminToken;
    private final Tokens tokens;
    private final Cors cors;
    private final Executor lookups;

    Access(AdminToken adminToken, Tokens tokens, Cors cors, Executor lookups) {
        this.adminToken = adminToken;
        this.tokens = tokens;
        this.cors = cors;
        this.lookups = lookups;
    }

    /** Returns a route whose endpoint starts once the caller is known. */
    Route route(String description, BiConsumer<Call, Caller> endpoint) {
        return Route.of(description, call -> {
                    call.onProblem(problem -> call.send(EventFrames.refusal(call.request(), problem)));
                    cors.refuseForeignForm(call.request());
                    call.when(identify(call.request()), caller -> endpoint.accept(call, caller));
                })
                .with(Credentials.PARAMETER);
    }

    /** Has the call fail if the caller's token is revoked while it is open. */
    static void endOnRevocation(Call call, Caller caller) {
        caller.grant().ifPresent(grant -> {
            Runnable revoked = () -> call.post(() -> {
                throw Problem.unauthorized("the token was revoked");
            });
            call.onEnd(() -> grant.removeRevocationListener(revoked));
            grant.addRevocationListener(revoked);
        });
    }

    /** A token in the address goes before the header, which a browser may have added from a saved password. */
    private CompletableFuture<Caller> identify(Request request) {
        String inAddress = request.parameter(Credentials.PARAMETER);
        if (inAddress == null) {
            return byHeader(request);
        }
        if (!ConsumerToken.isSecret(inAddress) || !request.isRead()) {
            throw Problem.unauthorized(Credentials.PARAMETER + " takes only a consumer token, and only for reading");
        }
        return consumer(inAddress);
    }

    /** A header that holds no token of Weir's is the host's, if the host knows the caller. */
    private CompletableFuture<Caller> byHeader(Request request) {
        if (adminToken.admits(request)) {
            return CompletableFuture.completedFuture(Caller.ADMIN);
        }
        Optional<Permissions> granted = request.permissions();
        if (granted.isPresent() && !ConsumerToken.isSecret(Credentials.secretOf(request))) {
            return CompletableFuture.completedFuture(granted.get().caller());
        }
        return consumer(Credentials.require(request, "a token is needed"));
    }

    private CompletableFuture<Caller> consumer(String secret) {
        if (!ConsumerToken.isSecret(secret)) {
            throw Problem.unauthorized("the token is wrong");
        }
        return tokens.cached(secret)
                .map(grant -> CompletableFuture.completedFuture(grant.caller()))
                .orElseGet(() -> CompletableFuture.supplyAsync(() -> lookUp(secret), lookups));
    }

    private Caller lookUp(String secret) {
        return tokens.find(secret)
                .orElseThrow(() -> Problem.unauthorized("the token is wrong, or was revoked"))
                .caller();
    }
}
