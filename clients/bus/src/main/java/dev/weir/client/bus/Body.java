package dev.weir.client.bus;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;

/** The frames of a message, in any format: one at least, and up to 1,023 on the wire. Immutable. */
public final class Body {
    public static final Body EMPTY = of("");

    private static final int OVERHEAD_BYTES = 64;

    private final List<byte[]> frames;

    private Body(List<byte[]> frames) {
        this.frames = frames;
    }

    /** Returns one frame of UTF-8. */
    public static Body of(String text) {
        return wrap(List.of(text.getBytes(UTF_8)));
    }

    /** Copies the frames. None at all gives {@link #EMPTY}. */
    public static Body of(byte[]... frames) {
        return wrap(Arrays.stream(frames).map(byte[]::clone).toList());
    }

    static Body wrap(List<byte[]> frames) {
        return frames.isEmpty() ? EMPTY : new Body(frames);
    }

    public int frameCount() {
        return frames.size();
    }

    /** Returns a copy of a frame. */
    public byte[] frame(int index) {
        return frames.get(index).clone();
    }

    /** Returns the first frame, read as UTF-8. */
    public String text() {
        return new String(frames.get(0), UTF_8);
    }

    List<byte[]> frames() {
        return frames;
    }

    /** Roughly what it takes in a queue, so that many empty messages fill one too. */
    long memoryBytes() {
        long bytes = OVERHEAD_BYTES;
        for (byte[] frame : frames) {
            bytes += OVERHEAD_BYTES + (long) frame.length;
        }
        return bytes;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Body that && Arrays.deepEquals(frames.toArray(), that.frames.toArray());
    }

    @Override
    public int hashCode() {
        return Arrays.deepHashCode(frames.toArray());
    }

    @Override
    public String toString() {
        return "Body with frames of "
                + frames.stream().map(frame -> frame.length).toList() + " bytes";
    }
}
