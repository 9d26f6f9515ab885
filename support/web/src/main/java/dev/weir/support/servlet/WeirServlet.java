package dev.weir.support.servlet;

import static java.util.Objects.requireNonNull;

import dev.weir.support.http.HttpRoutes;
import dev.weir.support.http.Permissions;
import dev.weir.support.web.AdminToken;
import dev.weir.support.web.Handler;
import dev.weir.support.web.Problem;
import dev.weir.support.web.Request;
import dev.weir.support.web.Router;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Serves Weir's routes in a servlet container, behind the host's filters. No request holds a thread while it waits. Map it
 * to any prefix, such as <code>/iot/*</code>; it and the filters before it must support async requests.
 *
 * <pre>{@code
 * var servlet = WeirServlet.of(FeedRoutes.builder(weir).routes(), HttpApi.builder(weir).ingestionRoutes())
 *         .withPermissions(request -> request.isUserInRole("ops") ? Permissions.ADMIN : Permissions.NONE);
 * }</pre>
 */
public final class WeirServlet extends HttpServlet implements AutoCloseable {
    // A container drops or resolves these before the host's rules see the path, so those would judge another resource.
    private static final Pattern AMBIGUOUS_PATH = Pattern.compile("(?i);|//|(/|%2f)(\\.|%2e){1,2}(/|%2f|$)");

    private final transient List<Handler> handlers;
    private final transient Function<HttpServletRequest, Permissions> permissions;
    private final transient Predicate<HttpServletRequest> authenticated;
    private final transient List<IoThread> ioThreads;
    private final transient Router refusals = new Router(List.of(), AdminToken.NONE, 1 << 20, Duration.ofSeconds(30));

    private WeirServlet(
            List<Handler> handlers,
            Predicate<HttpServletRequest> authenticated,
            Function<HttpServletRequest, Permissions> permissions) {
        this.handlers = handlers;
        this.authenticated = authenticated;
        this.permissions = permissions;
        this.ioThreads = IntStream.rangeClosed(
                        1, Math.max(2, Runtime.getRuntime().availableProcessors() / 2))
                .mapToObj(number -> new IoThread("weir-servlet-" + number))
                .toList();
    }

    /** Returns a servlet for these routes, in which the host's users have no permissions: only Weir's tokens count. */
    public static WeirServlet of(HttpRoutes... routes) {
        if (routes.length == 0 || !Stream.of(routes).allMatch(Handler.class::isInstance)) {
            throw new IllegalArgumentException("a servlet needs routes, made by HttpApi or FeedRoutes");
        }
        return new WeirServlet(
                Stream.of(routes).map(Handler.class::cast).toList(),
                request -> request.getUserPrincipal() != null,
                request -> Permissions.NONE);
    }

    /**
     * Returns a servlet that asks the function what each authenticated caller may do. It is asked once for a request, on
     * the container's thread, after the host's filters, and never about an anonymous caller.
     */
    public WeirServlet withPermissions(Function<HttpServletRequest, Permissions> ofCaller) {
        return new WeirServlet(handlers, authenticated, requireNonNull(ofCaller, "ofCaller"));
    }

    /**
     * Returns a servlet that tells by this test whether the host has authenticated the caller. Their {@code
     * Authorization} header is then the host's, and never taken for a device's secret. Default: the request has a user
     * principal.
     */
    public WeirServlet withAuthenticated(Predicate<HttpServletRequest> test) {
        return new WeirServlet(handlers, requireNonNull(test, "test"), permissions);
    }

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response)
            throws IOException, ServletException {
        if (!request.isAsyncSupported()) {
            throw new ServletException("WeirServlet and each filter before it must be registered as async-supported");
        }
        Optional<Permissions> granted = authenticated.test(request)
                ? Optional.of(requireNonNull(permissions.apply(request), "the caller's permissions"))
                : Optional.empty();
        IoThread ioThread = ioThreads.get(ThreadLocalRandom.current().nextInt(ioThreads.size()));
        var exchange = new ServletExchange(request, granted, ioThread);
        exchange.start(() -> handle(new Request(exchange)));
    }

    private void handle(Request request) {
        if (AMBIGUOUS_PATH.matcher(request.path()).find()) {
            refusals.serve(request, call -> {
                throw Problem.badRequest("the path has a semicolon, or a segment that is empty or only dots:"
                        + " write - in place of such an id, and give it as the parameter id");
            });
            return;
        }
        handlers.stream()
                .filter(handler -> handler.serves(request))
                .findFirst()
                .orElse(handlers.get(handlers.size() - 1))
                .handle(request);
    }

    /**
     * Answers the long polls and ends the event streams. Call it before the container stops, which would wait for them.
     * It takes at most two seconds, may be repeated, and does not close Weir.
     */
    @Override
    public void close() {
        handlers.forEach(Handler::close);
    }

    @Override
    public void destroy() {
        close();
    }
}
