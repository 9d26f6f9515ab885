package dev.weir.adapters.feed;

import dev.weir.domain.internal.Text;
import dev.weir.support.web.Credentials;
import dev.weir.support.web.Headers;
import dev.weir.support.web.HttpStatus;
import dev.weir.support.web.Problem;
import dev.weir.support.web.Reply;
import dev.weir.support.web.Request;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Which other sites' pages may call. They must show a token themselves: a browser's saved password never counts. */
final class Cors {
    private static final String ANY = "*";
    private static final Pattern ORIGIN = Pattern.compile("[a-z][a-z0-9+.-]*://[a-z0-9._:\\[\\]-]+");

    private static final String ALLOW_ORIGIN = "Access-Control-Allow-Origin";
    private static final String ALLOW_METHODS = "Access-Control-Allow-Methods";
    private static final String ALLOW_HEADERS = "Access-Control-Allow-Headers";
    private static final String EXPOSE_HEADERS = "Access-Control-Expose-Headers";
    private static final String MAX_AGE = "Access-Control-Max-Age";

    private final Set<String> origins;

    Cors(Collection<String> origins) {
        this.origins = origins.stream().map(Cors::asBrowsersSendIt).collect(Collectors.toUnmodifiableSet());
    }

    private static String asBrowsersSendIt(String typed) {
        String origin = typed.strip()
                .toLowerCase(Locale.ROOT)
                .replaceFirst("/$", "")
                .replaceFirst("^(http://.*):80$|^(https://.*):443$", "$1$2");
        if (!origin.equals(ANY) && !ORIGIN.matcher(origin).matches()) {
            throw new IllegalArgumentException(
                    Text.quote(typed) + " is not an origin: give a scheme and a host, as in https://app.example, or *");
        }
        return origin;
    }

    /** Lets an allowed page see the answer, whatever it will be. */
    void expose(Request request) {
        String origin = request.firstHeader(Headers.ORIGIN);
        if (origin != null && allows(request)) {
            request.answerWith(ALLOW_ORIGIN, origin);
            request.answerWith(EXPOSE_HEADERS, "ETag, Link, Retry-After");
        }
    }

    void refuseForeignForm(Request request) {
        if (request.isCrossSitePost() && !(allows(request) && Credentials.isBearer(request))) {
            throw Problem.forbidden("a page of another site needs an allowed origin and a Bearer token");
        }
    }

    Reply preflight(Request request, List<String> methods) {
        String origin = request.firstHeader(Headers.ORIGIN);
        if (origin != null && !allows(request)) {
            return Problem.forbidden("the origin " + Text.quote(origin) + " is not allowed")
                    .reply();
        }
        String allowed = String.join(", ", methods);
        return Reply.empty(HttpStatus.NO_CONTENT)
                .with(Headers.ALLOW, allowed)
                .with(ALLOW_METHODS, allowed)
                .with(ALLOW_HEADERS, "Authorization, *")
                .with(MAX_AGE, "600");
    }

    private boolean allows(Request request) {
        String origin = request.firstHeader(Headers.ORIGIN);
        return origin != null && (origins.contains(ANY) || origins.contains(origin));
    }
}
