package dev.weir.adapters.http;

import dev.weir.application.Sources;
import dev.weir.application.Weir;
import dev.weir.domain.internal.Text;
import dev.weir.domain.source.Delivery;
import dev.weir.domain.source.Source;
import dev.weir.support.formats.HttpText;
import dev.weir.support.formats.sources.HttpFormat;
import dev.weir.support.formats.sources.SourceRequest;
import dev.weir.support.web.Bodies;
import dev.weir.support.web.Call;
import dev.weir.support.web.Credentials;
import dev.weir.support.web.Handler;
import dev.weir.support.web.Headers;
import dev.weir.support.web.HttpStatus;
import dev.weir.support.web.Problem;
import dev.weir.support.web.Reply;
import dev.weir.support.web.Request;
import dev.weir.support.web.Route;
import dev.weir.support.web.Router;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * Serves <code>/sources/{name}</code> and each path below it, and passes other requests on. These cannot stand in a table
 * of routes, since each source's format has paths and parameters of its own.
 */
final class SourceRoutes implements Handler {

    private static final String TOKEN = "Token ";

    private final Weir weir;
    private final Sources sources;
    private final Bodies bodies;
    private final Router others;

    SourceRoutes(Weir weir, Bodies bodies, Router others) {
        this.weir = weir;
        this.sources = weir.sources();
        this.bodies = bodies;
        this.others = others;
    }

    @Override
    public boolean serves(Request request) {
        return isForSource(request) || others.serves(request);
    }

    private static boolean isForSource(Request request) {
        return request.segments().size() > 1 && request.segments().get(0).equals("sources");
    }

    @Override
    public void handle(Request request) {
        if (isForSource(request)) {
            String query = request.takeQuery();
            others.serve(request, call -> serve(call, query));
        } else {
            others.handle(request);
        }
    }

    @Override
    public List<Route> routes() {
        return others.routes();
    }

    private void serve(Call call, String query) {
        Request request = call.request();
        Source source = sources.find(request.name())
                .orElseThrow(() -> Problem.notFound("there is no source " + Text.quote(request.name())));
        var head = new SourceRequest(source.format(), query, request::text);
        String secret = secret(source, request, head);
        bodies.read(call, Bodies.MAX_BYTES, body -> {
            try {
                return answer(
                        source,
                        secret,
                        request,
                        head.format(),
                        head.delivery(body.bytes(), weir.time().wallMs()));
            } catch (IllegalArgumentException | Problem refusal) {
                // Many senders show no one their errors. A stranger may not write to the status.
                if (source.accepts(secret)) {
                    sources.reportError(source, "" + refusal.getMessage());
                }
                throw refusal;
            }
        });
    }

    /** A client may fill several places, as one does that has a default password and a token in its address. */
    private static String secret(Source source, Request request, SourceRequest head) {
        String authorization = Credentials.headerForWeir(request);
        String inHeader = authorization.regionMatches(true, 0, TOKEN, 0, TOKEN.length())
                ? HttpText.utf8(
                        "the token", authorization.substring(TOKEN.length()).trim())
                : Credentials.deviceSecretOf(request);
        List<String> shown = Stream.concat(head.secrets(), Stream.of(inHeader))
                .filter(secret -> !secret.isEmpty())
                .toList();
        return shown.stream().filter(source::accepts).findFirst().orElse(shown.isEmpty() ? "" : shown.get(0));
    }

    private CompletableFuture<Reply> answer(
            Source source, String secret, Request request, HttpFormat format, Delivery delivery) {
        String path = String.join(
                "/", request.segments().subList(2, request.segments().size()));
        Optional<HttpFormat.Response> noWrite = format.intercept(path, delivery);
        if (noWrite.isPresent()) {
            if (!source.accepts(secret)) {
                throw Problem.unauthorized("this needs the secret of the source " + Text.quote(source.name()));
            }
            return CompletableFuture.completedFuture(reply(noWrite.get()));
        }
        requireWrite(request, format);
        return sources.receive(source, secret, delivery)
                .thenApply(receipt -> Acknowledgements.replyTo(
                        receipt, format.busyStatus(receipt.status()), reply(format.accepted())));
    }

    private static void requireWrite(Request request, HttpFormat format) {
        List<String> methods = format.readsWholeQuery() ? List.of("GET", "POST") : List.of("POST");
        if (!methods.contains(request.method())) {
            String allowed = String.join(", ", methods);
            throw new Problem(
                            HttpStatus.METHOD_NOT_ALLOWED, "this source takes " + allowed + ", not " + request.method())
                    .with(Headers.ALLOW, allowed);
        }
        if (!format.readsWholeQuery()) {
            Acknowledgements.requireLength(request);
        }
    }

    /** A cache that kept the answer to a GET would swallow the next one. */
    private static Reply reply(HttpFormat.Response response) {
        return response.json().isEmpty()
                ? Reply.empty(response.status()).with(Headers.CACHE_CONTROL, "no-store")
                : Reply.text(response.status(), "application/json", response.json());
    }
}
