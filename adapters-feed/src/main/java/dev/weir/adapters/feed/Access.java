package dev.weir.adapters.feed;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.application.Tokens;
import dev.weir.domain.hash.Sha256;
import dev.weir.domain.token.ConsumerToken;
import io.undertow.server.HttpServerExchange;
import io.undertow.util.Headers;
import io.undertow.util.Methods;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Finds out who is calling. No message of its own ever holds a token. */
final class Access {
    static final String PARAMETER = "access_token";

    private final byte[] adminHash;
    private final Tokens tokens;
    private final Executor lookups;

    Access(String adminToken, Tokens tokens, Executor lookups) {
        this.adminHash = Sha256.of(adminToken.getBytes(UTF_8));
        this.tokens = tokens;
        this.lookups = lookups;
    }

    /** A token in the address goes before the header, which a browser may have added from a saved password. */
    CompletableFuture<Caller> identify(Request request) {
        String inAddress = request.parameter(PARAMETER);
        if (inAddress == null) {
            String secret = inHeader(request.exchange());
            boolean admin = MessageDigest.isEqual(adminHash, Sha256.of(secret.getBytes(UTF_8)));
            return admin ? CompletableFuture.completedFuture(Caller.ADMIN) : consumer(secret);
        }
        var method = request.exchange().getRequestMethod();
        if (!ConsumerToken.isSecret(inAddress) || !(method.equals(Methods.GET) || method.equals(Methods.HEAD))) {
            throw Problem.unauthorized(PARAMETER + " takes only a consumer token, and only for reading");
        }
        return consumer(inAddress);
    }

    private CompletableFuture<Caller> consumer(String secret) {
        if (!ConsumerToken.isSecret(secret)) {
            throw Problem.unauthorized("the token is wrong");
        }
        return tokens.cached(secret)
                .map(grant -> CompletableFuture.completedFuture(new Caller(grant)))
                .orElseGet(() -> CompletableFuture.supplyAsync(() -> lookUp(secret), lookups));
    }

    private Caller lookUp(String secret) {
        return new Caller(
                tokens.find(secret).orElseThrow(() -> Problem.unauthorized("the token is wrong, or was revoked")));
    }

    static boolean showsBearer(HttpServerExchange exchange) {
        return authorization(exchange)[0].equalsIgnoreCase("Bearer");
    }

    private static String inHeader(HttpServerExchange exchange) {
        String[] parts = authorization(exchange);
        if (parts.length == 2 && parts[0].equalsIgnoreCase("Bearer")) {
            return new String(parts[1].getBytes(ISO_8859_1), UTF_8);
        }
        if (parts.length == 2 && parts[0].equalsIgnoreCase("Basic")) {
            try {
                String pair = new String(Base64.getDecoder().decode(parts[1]), UTF_8);
                return pair.substring(pair.indexOf(':') + 1);
            } catch (IllegalArgumentException e) {
                throw Problem.unauthorized("the Basic credentials are not Base64");
            }
        }
        throw Problem.unauthorized("a token is needed, as Bearer or as the Basic password");
    }

    private static String[] authorization(HttpServerExchange exchange) {
        return Objects.requireNonNullElse(exchange.getRequestHeaders().getFirst(Headers.AUTHORIZATION), "")
                .strip()
                .split(" +", 2);
    }
}
