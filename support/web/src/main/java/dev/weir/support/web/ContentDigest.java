package dev.weir.support.web;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The {@code Content-Digest} field of RFC 9530, which covers the body as sent, before any inflating. */
final class ContentDigest {
    static final String HEADER = "Content-Digest";

    private static final String WANT = "Want-Content-Digest";
    private static final Set<String> ALGORITHMS = Set.of("sha-256", "sha-512");
    private static final Pattern MEMBER = Pattern.compile("([A-Za-z*][\\w.*-]*)=:([A-Za-z0-9+/=]*):(?:;.*)?");

    private ContentDigest() {}

    /** Throws unless the field has a digest of a supported algorithm, and each such digest is the body's. */
    static void verify(String field, byte[] body) {
        // Of two members with one name the last counts, so no field makes the body be hashed more than twice.
        var claimed = new HashMap<String, String>();
        for (String member : field.split(",", -1)) {
            Matcher parts = MEMBER.matcher(member.strip());
            if (!parts.matches()) {
                throw malformed();
            }
            claimed.put(parts.group(1).toLowerCase(Locale.ROOT), parts.group(2));
        }
        claimed.keySet().retainAll(ALGORITHMS);
        if (claimed.isEmpty()) {
            throw Problem.badRequest("Content-Digest has neither sha-256 nor sha-512")
                    .with(WANT, "sha-256=2, sha-512=1");
        }
        claimed.forEach((algorithm, base64) -> {
            byte[] actual = digest(algorithm, body);
            if (!Arrays.equals(actual, decode(base64))) {
                throw Problem.badRequest("the body does not match Content-Digest: it has " + algorithm + "=:"
                        + Base64.getEncoder().encodeToString(actual) + ":");
            }
        });
    }

    private static byte[] decode(String base64) {
        try {
            return Base64.getDecoder().decode(base64);
        } catch (IllegalArgumentException e) {
            throw malformed();
        }
    }

    private static byte[] digest(String algorithm, byte[] body) {
        try {
            return MessageDigest.getInstance(algorithm).digest(body);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("this JDK lacks " + algorithm, e);
        }
    }

    private static Problem malformed() {
        return Problem.badRequest("Content-Digest is malformed: write it as sha-256=:BASE64:");
    }
}
