package dev.weir.adapters.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;

/** Strict UTF-8: replacing what is malformed would give two different inputs one meaning. */
final class Utf8 {
    private Utf8() {}

    /** The text is called {@code what} in the error. */
    static String decode(String what, byte[] bytes) {
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException e) {
            throw Problem.badRequest(what + " is not valid UTF-8");
        }
    }

    /** Decodes text that has a character for each byte, as Undertow gives headers and paths. */
    static String decodeOctets(String what, String octets) {
        return decode(what, octets.getBytes(ISO_8859_1));
    }
}
