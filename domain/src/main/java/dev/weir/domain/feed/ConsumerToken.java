package dev.weir.domain.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.domain.internal.Sha256;
import dev.weir.domain.internal.Text;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;
import java.util.regex.Pattern;

/**
 * An access token, limited to its scope.
 *
 * @param name 1 to 64 letters, digits, dots, hyphens and underscores, starting with a letter or digit
 * @param secretHash as {@link #hash} gives it
 * @param scope {@link Scope#MONITOR}, or one with 1 to {@value #MAX_FEEDS} feeds. Storage must keep all of it
 */
public record ConsumerToken(String name, String secretHash, Scope scope, long createdAtMs) {
    public static final int MAX_FEEDS = 100;

    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,63}");
    private static final Pattern SECRET = Pattern.compile("weir1_[A-Za-z0-9_-]{43}");
    private static final SecureRandom SECRETS = new SecureRandom();

    public ConsumerToken {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException(Text.quote(name)
                    + " is not a token name: use 1 to 64 letters, digits, dots, hyphens and underscores");
        }
        if (scope.monitor() && !scope.equals(Scope.MONITOR)) {
            throw new IllegalArgumentException(
                    "a monitor token reads the status and the metrics, and nothing else: it takes no feeds or devices");
        }
        int feeds = scope.read().size() + scope.append().size();
        if (!scope.monitor() && (feeds < 1 || feeds > MAX_FEEDS)) {
            throw new IllegalArgumentException(
                    "a token needs from 1 to " + MAX_FEEDS + " feeds to read or append to; this has " + feeds);
        }
    }

    /** Returns 256 random bits, in a form that needs no escaping in a URL. The prefix says what it is, and its format. */
    public static String newSecret() {
        byte[] bytes = new byte[32];
        SECRETS.nextBytes(bytes);
        return "weir1_" + Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }

    /** Tells whether the text has the form of a secret, and so is worth looking up. */
    public static boolean isSecret(String text) {
        return SECRET.matcher(text).matches();
    }

    /** Returns SHA-256 in hex. A secret this random needs no salt, so a token can be found by it. */
    public static String hash(String secret) {
        return HexFormat.of().formatHex(Sha256.of(secret.getBytes(UTF_8)));
    }

    @Override
    public String toString() {
        return "ConsumerToken[" + name + "]";
    }
}
