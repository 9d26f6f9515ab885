package dev.weir.adapters.tcp.codec;

import java.nio.ByteBuffer;

/** Finds where the frames of one connection end. One thread calls it, so it may keep state. */
@FunctionalInterface
public interface Framer {
    /** More bytes must arrive before the length can be told. */
    long UNKNOWN = 0;

    /**
     * Returns the whole length of the next frame, which may be more than has arrived, or {@link #UNKNOWN}. Once it has
     * returned a length, the next call is about the frame after that one.
     *
     * @param bytes what has arrived, at least one byte, with the frame's first at index 0; valid only during the call
     */
    long length(ByteBuffer bytes) throws BadFrameException;

    /** Returns how many bytes of a frame are header and trailer. The server's size limit applies to the rest. */
    default int envelopeBytes() {
        return 0;
    }
}
