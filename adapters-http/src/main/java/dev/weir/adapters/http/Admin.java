package dev.weir.adapters.http;

import dev.weir.support.web.AdminToken;
import dev.weir.support.web.Bodies;
import dev.weir.support.web.Call;
import dev.weir.support.web.Form;
import dev.weir.support.web.Problem;
import dev.weir.support.web.Reply;
import dev.weir.support.web.Request;
import dev.weir.support.web.Route;
import dev.weir.support.web.WorkPool;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/** Makes endpoints that need the admin token. Each checks its request at once, and then blocks on a worker. */
final class Admin {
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

    Route.Endpoint of(Function<Request, Supplier<Reply>> parse) {
        return call -> {
            admit(call.request());
            call.answer(run(call, parse.apply(call.request())));
        };
    }

    /** Returns an endpoint that monitors may call too. */
    Route.Endpoint orMonitor(Monitors monitors, Supplier<Reply> work) {
        return monitors.admitting(call -> call.answer(run(call, work)));
    }

    Route.Endpoint withBody(BiFunction<Request, byte[], Supplier<Reply>> parse) {
        return call -> {
            admit(call.request());
            bodies.read(call, Form.MAX_BYTES, body -> run(call, parse.apply(call.request(), body.bytes())));
        };
    }

    private void admit(Request request) {
        token.require(request);
        if (request.isCrossSitePost()) {
            throw Problem.forbidden("pages of other sites may not make changes here");
        }
    }

    private CompletableFuture<Reply> run(Call call, Supplier<Reply> work) {
        Problem late = Problem.unavailable("storage did not answer in time; a change may still take effect");
        return call.replyFrom(workers, work).completeOnTimeout(late.reply(), timeout.toMillis(), TimeUnit.MILLISECONDS);
    }
}
