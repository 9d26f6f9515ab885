package dev.weir.support.web;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weir.support.formats.HttpText;
import java.util.Base64;
import java.util.Objects;

/** The secret in an {@code Authorization} header: a Bearer token, or the Basic password. */
public final class Credentials {
    /** The query parameter for a token, for clients that cannot set a header. It is never repeated in a link. */
    public static final String PARAMETER = "access_token";

    // For a client whose Authorization header is taken by the host or by a proxy.
    private static final String OWN_HEADER = "Weir-Authorization";
    private static final String BEARER = "Bearer ";
    private static final String BASIC = "Basic ";

    private Credentials() {}

    /** Returns an empty secret if none is shown, or none that can be read. */
    public static String secretOf(Request request) {
        return secretIn(authorization(request));
    }

    /** Returns the secret, or throws a 401 that begins with {@code missing}. */
    public static String require(Request request, String missing) {
        String secret = secretOf(request);
        if (secret.isEmpty()) {
            String unreadable = hasScheme(authorization(request), BASIC) ? "; Basic takes user:password in Base64" : "";
            throw Problem.unauthorized(missing + ", as Bearer or as the Basic password" + unreadable);
        }
        return secret;
    }

    public static boolean isBearer(Request request) {
        return hasScheme(authorization(request), BEARER);
    }

    static String secretIn(String authorization) {
        try {
            if (hasScheme(authorization, BEARER)) {
                return HttpText.utf8(
                        "the token", authorization.substring(BEARER.length()).trim());
            }
            if (hasScheme(authorization, BASIC)) {
                byte[] pair = Base64.getDecoder()
                        .decode(authorization.substring(BASIC.length()).trim());
                String text = HttpText.utf8("the password", new String(pair, ISO_8859_1));
                return text.contains(":") ? text.substring(text.indexOf(':') + 1) : "";
            }
            return "";
        } catch (IllegalArgumentException unreadable) {
            return "";
        }
    }

    /** Adds the challenges of a 401. A client that tried Bearer is offered no Basic, or a browser would prompt. */
    static void challenge(Request request) {
        if (!isBearer(request)) {
            request.exchange().addHeader(Headers.WWW_AUTHENTICATE, "Basic realm=\"weir\", charset=\"UTF-8\"");
        }
        request.exchange().addHeader(Headers.WWW_AUTHENTICATE, "Bearer realm=\"weir\"");
    }

    /** Returns the header that is meant for Weir, or an empty one. That of a caller whom the host knows is the host's. */
    public static String headerForWeir(Request request) {
        String header = request.header(OWN_HEADER);
        if (header == null && request.permissions().isEmpty()) {
            header = request.header(Headers.AUTHORIZATION);
        }
        return Objects.requireNonNullElse(header, "");
    }

    /** Returns a device's secret, or an empty one. Unlike a token, it cannot be told from a password of the host's. */
    public static String deviceSecretOf(Request request) {
        return request.permissions().isEmpty() ? secretOf(request) : secretIn(headerForWeir(request));
    }

    private static String authorization(Request request) {
        String own = request.firstHeader(OWN_HEADER);
        return own != null ? own : Objects.requireNonNullElse(request.firstHeader(Headers.AUTHORIZATION), "");
    }

    private static boolean hasScheme(String authorization, String scheme) {
        return authorization.regionMatches(true, 0, scheme, 0, scheme.length());
    }
}
