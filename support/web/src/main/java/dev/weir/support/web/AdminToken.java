package dev.weir.support.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.domain.internal.Sha256;
import dev.weir.support.http.Permissions;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/** The token that opens the admin routes. Hashes are compared, so timing reveals nothing, not even its length. */
public final class AdminToken {
    public static final AdminToken NONE = new AdminToken(null);

    private final byte @Nullable [] hash;

    private AdminToken(byte @Nullable [] hash) {
        this.hash = hash;
    }

    public static AdminToken of(String token) {
        if (token.isEmpty() || !token.equals(token.strip())) {
            throw new IllegalArgumentException("the admin token is empty, or starts or ends with white space");
        }
        return new AdminToken(Sha256.of(token.getBytes(UTF_8)));
    }

    /** Tells whether the caller shows this token, or is an admin by the host's word. */
    public boolean admits(Request request) {
        return request.permissions().filter(Permissions::admin).isPresent() || isShownBy(request);
    }

    private boolean isShownBy(Request request) {
        byte[] shown = Sha256.of(Credentials.secretOf(request).getBytes(UTF_8));
        return hash != null && MessageDigest.isEqual(hash, shown);
    }

    public void require(Request request) {
        if (admits(request)) {
            return;
        }
        if (request.permissions().isPresent()) {
            throw Problem.forbidden("this user may not do this: it takes an admin");
        }
        if (hash == null) {
            throw Problem.forbidden("the admin routes are closed: this server has no admin token");
        }
        Credentials.require(request, "this needs the admin token");
        throw Problem.unauthorized("that is not the admin token");
    }
}
