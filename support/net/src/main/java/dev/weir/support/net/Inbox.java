package dev.weir.support.net;

import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The bytes that one connection has read and not yet decoded, cut into frames. An empty inbox holds no memory. */
public final class Inbox {
    /** A connection that holds less than this may read as much again, so small frames never wait for large ones. */
    static final int SMALL_READ_BYTES = 2 * 1024;

    // The largest buffer that Netty's pool keeps at hand for each thread.
    private static final int LARGE_READ_BYTES = 32 * 1024;
    private static final ByteBuffer EMPTY = ByteBuffer.allocate(0);

    private final Framing framing;
    private final int maxFrameBytes;
    private final BufferBudget budget;
    private final Runnable onRoom;
    private ByteBuffer bytes = EMPTY;
    private int start;
    private int size;
    // Zero until the framing has told it.
    private int frameBytes;
    private int chargedBytes;
    private BufferBudget.@Nullable Reservation reservation;

    public Inbox(Framing framing, int maxBodyBytes, BufferBudget budget, Runnable onRoom) {
        this.framing = framing;
        this.maxFrameBytes = maxBodyBytes + framing.envelopeBytes();
        this.budget = budget;
        this.onRoom = onRoom;
    }

    public void add(ByteBuf arrived) {
        int count = arrived.readableBytes();
        if (start + size + count > bytes.capacity()) {
            int roomToGrow = isReserved() || budget.hasOpenRoom() ? Math.min(2 * size, mostFrameBytes()) : 0;
            resize(Math.max(size + count, roomToGrow));
        }
        arrived.readBytes(bytes.array(), start + size, count);
        size += count;
    }

    public boolean isEmpty() {
        return size == 0;
    }

    /** Tells whether a whole frame is waiting. */
    public boolean hasFrame() throws FramingException {
        if (frameBytes == 0 && size > 0) {
            long length = framing.frameLength(bytes.slice(start, size));
            if (length < 0) {
                throw new FramingException(FramingException.Kind.MALFORMED, "the frame's length is negative");
            }
            if (length > maxFrameBytes || (length == Framing.UNKNOWN && size >= maxFrameBytes)) {
                throw tooLarge(length);
            }
            frameBytes = (int) length;
        }
        return frameBytes > 0 && size >= frameBytes;
    }

    /** Returns the frame that {@link #hasFrame} found. */
    public ByteBuffer frame() {
        return bytes.slice(start, frameBytes);
    }

    public void removeFrame() {
        start += frameBytes;
        size -= frameBytes;
        frameBytes = 0;
        releaseReservation();
    }

    /** Tells whether there is room to read more. If not, it queues for room, and {@code onRoom} runs when there is. */
    boolean claimRoom() {
        if (size < SMALL_READ_BYTES || budget.hasOpenRoom()) {
            return true;
        }
        if (reservation == null) {
            reservation = budget.reserve(mostFrameBytes(), onRoom);
        }
        return reservation.isGranted();
    }

    /** Gives up a place in the queue for room, which a connection that may not read would only waste. */
    void leaveQueue() {
        if (!isReserved()) {
            releaseReservation();
        }
    }

    int nextReadBytes() {
        if (budget.hasOpenRoom()) {
            return LARGE_READ_BYTES;
        }
        int missing = isReserved() ? mostFrameBytes() - size : 0;
        return Math.max(SMALL_READ_BYTES, Math.min(missing, LARGE_READ_BYTES));
    }

    /** Frees what removed frames took, and tells the budget what is left. */
    public void trim() {
        if (bytes.capacity() > 2 * size) {
            resize(size);
        }
        int charge = isReserved() ? 0 : bytes.capacity();
        if (charge != chargedBytes) {
            budget.charge((long) charge - chargedBytes);
            chargedBytes = charge;
        }
    }

    void clear() {
        size = 0;
        frameBytes = 0;
        releaseReservation();
        trim();
    }

    private int mostFrameBytes() {
        return frameBytes == 0 ? maxFrameBytes : frameBytes;
    }

    private boolean isReserved() {
        return reservation != null && reservation.isGranted();
    }

    private void releaseReservation() {
        if (reservation != null) {
            budget.release(reservation);
            reservation = null;
        }
    }

    private void resize(int capacity) {
        bytes = capacity == 0 ? EMPTY : ByteBuffer.allocate(capacity).put(0, bytes, start, size);
        start = 0;
    }

    private FramingException tooLarge(long length) {
        int limit = maxFrameBytes - framing.envelopeBytes();
        String has = length == Framing.UNKNOWN ? "over " + limit : Long.toString(length - framing.envelopeBytes());
        return new FramingException(
                FramingException.Kind.TOO_LARGE, "the frame has " + has + " bytes; the limit is " + limit);
    }
}
