package dev.weir.adapters.feed;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.domain.hash.Sha256;
import io.undertow.util.Headers;
import io.undertow.util.StatusCodes;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Objects;

/** Who may do what. */
final class Access {
    private final byte[] adminHash;

    Access(String adminToken) {
        this.adminHash = Sha256.of(adminToken.getBytes(UTF_8));
    }

    void requireAdmin(Request request) {
        if (!MessageDigest.isEqual(adminHash, Sha256.of(shown(request).getBytes(UTF_8)))) {
            throw new Problem(StatusCodes.UNAUTHORIZED, "the token is wrong");
        }
    }

    private static String shown(Request request) {
        String[] parts = Objects.requireNonNullElse(request.header(Headers.AUTHORIZATION), "")
                .strip()
                .split(" +", 2);
        if (parts.length == 2 && parts[0].equalsIgnoreCase("Bearer")) {
            return new String(parts[1].getBytes(ISO_8859_1), UTF_8);
        }
        if (parts.length == 2 && parts[0].equalsIgnoreCase("Basic")) {
            try {
                String pair = new String(Base64.getDecoder().decode(parts[1]), UTF_8);
                return pair.substring(pair.indexOf(':') + 1);
            } catch (IllegalArgumentException e) {
                throw new Problem(StatusCodes.UNAUTHORIZED, "the Basic credentials are not Base64");
            }
        }
        throw new Problem(StatusCodes.UNAUTHORIZED, "a token is needed, as Bearer or as the Basic password");
    }
}
