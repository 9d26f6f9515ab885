package dev.weir.adapters.tcp.codec;

import java.nio.ByteBuffer;
import java.util.OptionalLong;

/**
 * Verifies and reads the frames of one connection. One thread calls it, so it may keep state, such as who logged in.
 * Each buffer holds one whole frame from index 0, and is valid only during the call.
 */
@FunctionalInterface
public interface Decoder {
    /**
     * Returns what the frame asks for. An {@link IllegalArgumentException}, as the domain's values throw, or a {@link
     * java.nio.BufferUnderflowException} counts as {@link Problem#MALFORMED}.
     */
    Request decode(ByteBuffer frame) throws BadFrameException;

    /**
     * Returns the tag of an intact data frame without decoding its messages, and changes no state. With it, frames that
     * a device had already sent behind one that is answered "busy" get that answer at once. By default they wait.
     */
    default OptionalLong peekTag(ByteBuffer frame) {
        return OptionalLong.empty();
    }
}
