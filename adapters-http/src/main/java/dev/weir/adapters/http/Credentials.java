package dev.weir.adapters.http;

import io.undertow.util.Headers;
import io.undertow.util.StatusCodes;
import java.util.Base64;

/** What a client shows as proof: a Bearer token, or the password of Basic, whose user name is ignored. */
final class Credentials {
    private static final String BEARER = "Bearer ";
    private static final String BASIC = "Basic ";

    private Credentials() {}

    /** Returns an empty secret if none is shown, or none that can be read. */
    static String secretOf(Request request) {
        String authorization = request.header(Headers.AUTHORIZATION);
        return authorization == null ? "" : secretIn(authorization);
    }

    static String secretIn(String authorization) {
        try {
            if (hasScheme(authorization, BEARER)) {
                return Utf8.decodeOctets(
                        "the token", authorization.substring(BEARER.length()).trim());
            }
            if (hasScheme(authorization, BASIC)) {
                byte[] pair = Base64.getDecoder()
                        .decode(authorization.substring(BASIC.length()).trim());
                String text = Utf8.decode("the password", pair);
                return text.contains(":") ? text.substring(text.indexOf(':') + 1) : "";
            }
            return "";
        } catch (Problem | IllegalArgumentException unreadable) {
            return "";
        }
    }

    /** Returns a 401. It offers no Basic to a client that tried Bearer, or a browser would prompt over its page. */
    static Problem challenge(Request request, String detail) {
        var problem = new Problem(StatusCodes.UNAUTHORIZED, detail);
        String authorization = request.header(Headers.AUTHORIZATION);
        if (authorization == null || !hasScheme(authorization, BEARER)) {
            problem.with(Headers.WWW_AUTHENTICATE, "Basic realm=\"weir\", charset=\"UTF-8\"");
        }
        return problem.with(Headers.WWW_AUTHENTICATE, "Bearer realm=\"weir\"");
    }

    private static boolean hasScheme(String authorization, String scheme) {
        return authorization.regionMatches(true, 0, scheme, 0, scheme.length());
    }
}
