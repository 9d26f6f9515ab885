package dev.weir.adapters.feed;

import dev.weir.support.web.Handler;
import dev.weir.support.web.Request;
import dev.weir.support.web.Route;
import dev.weir.support.web.Router;
import dev.weir.support.web.WorkPool;
import java.time.Duration;
import java.util.List;

/** The feed routes on any server: CORS in front of the router, and an orderly stop. */
record FeedHandler(Router router, Cors cors, Waiters waiters, List<WorkPool> pools) implements Handler {
    private static final Duration LAST_ANSWERS = Duration.ofSeconds(2);

    @Override
    public boolean serves(Request request) {
        List<String> methods = router.methodsAt(request);
        return !methods.isEmpty() && (!isShared(request) || isPreflight(request) || methods.contains(request.method()));
    }

    /** Devices post their readings to the path from which history is read. */
    private static boolean isShared(Request request) {
        return request.segments().get(0).equals("devices");
    }

    private static boolean isPreflight(Request request) {
        return request.method().equals("OPTIONS");
    }

    @Override
    public void handle(Request request) {
        cors.expose(request);
        if (isPreflight(request) && serves(request)) {
            router.serve(request, call -> call.send(cors.preflight(request, router.methodsAt(request))));
        } else {
            router.handle(request);
        }
    }

    @Override
    public List<Route> routes() {
        return router.routes();
    }

    @Override
    public void close() {
        waiters.dismiss(LAST_ANSWERS);
        pools.forEach(WorkPool::shutdown);
    }
}
