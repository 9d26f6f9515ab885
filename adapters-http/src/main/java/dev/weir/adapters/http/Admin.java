package dev.weir.adapters.http;

import io.undertow.util.HttpString;
import io.undertow.util.Methods;
import io.undertow.util.StatusCodes;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/** Makes endpoints of calls that need the admin token and block on storage. */
final class Admin {
    private static final int MAX_BODY_BYTES = 64 * 1024;
    private static final HttpString FETCH_SITE = new HttpString("Sec-Fetch-Site");

    private final AdminToken token;
    private final Bodies bodies;
    private final WorkPool workers;
    private final Duration timeout;

    Admin(AdminToken token, Bodies bodies, WorkPool workers, Duration timeout) {
        this.token = token;
        this.bodies = bodies;
        this.workers = workers;
        this.timeout = timeout;
    }

    Route.Endpoint of(Function<Request, Reply> call) {
        return request -> {
            admit(request);
            return run(() -> call.apply(request));
        };
    }

    Route.Endpoint withBody(BiFunction<Request, byte[], Reply> call) {
        return request -> {
            admit(request);
            return bodies.read(request, MAX_BODY_BYTES, body -> run(() -> call.apply(request, body)));
        };
    }

    private void admit(Request request) {
        token.require(request);
        // A browser that remembers the Basic password adds it to a form that another site submits.
        String site = request.method().equals(Methods.POST) ? request.header(FETCH_SITE) : null;
        if ("cross-site".equals(site) || "same-site".equals(site)) {
            throw new Problem(StatusCodes.FORBIDDEN, "pages of other sites may not make changes here");
        }
    }

    private CompletableFuture<Reply> run(Supplier<Reply> call) {
        return workers.submit(call).orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS);
    }
}
