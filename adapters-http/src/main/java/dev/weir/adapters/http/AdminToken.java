package dev.weir.adapters.http;

import dev.weir.domain.hash.SecretHash;
import dev.weir.domain.text.Text;
import io.undertow.util.StatusCodes;
import org.jspecify.annotations.Nullable;

/** The token that opens the admin routes. Hashes are compared, so the time taken tells nothing, not even its length. */
final class AdminToken {
    static final AdminToken NONE = new AdminToken(null);

    private final @Nullable SecretHash hash;

    private AdminToken(@Nullable SecretHash hash) {
        this.hash = hash;
    }

    static AdminToken of(String token) {
        Text.checkedLength("the admin token", token, SecretHash.MAX_SECRET_BYTES);
        if (token.isEmpty() || !token.equals(token.strip())) {
            throw new IllegalArgumentException("the admin token is empty, or starts or ends with white space");
        }
        return new AdminToken(SecretHash.of(token));
    }

    boolean isShownBy(Request request) {
        return hash != null && hash.matches(Credentials.secretOf(request));
    }

    void require(Request request) {
        if (hash == null) {
            throw new Problem(StatusCodes.FORBIDDEN, "the admin routes are closed: this server has no admin token");
        }
        if (!isShownBy(request)) {
            throw Credentials.challenge(
                    request,
                    Credentials.secretOf(request).isEmpty()
                            ? "this needs the admin token, as Bearer or as the Basic password"
                            : "that is not the admin token");
        }
    }
}
