package dev.weir.support.web;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/**
 * Collects one body on its I/O thread. Memory follows the bytes that came, not the length that was announced, and a
 * body that is there at once costs neither a timer nor a part of the budget.
 */
final class BodyReader {
    private static final byte[] NOTHING = {};

    private final Call call;
    private final Exchange exchange;
    private final int maxBytes;
    private final Supplier<Problem> tooLarge;
    private final long announcedBytes;
    private byte[] bytes = NOTHING;
    private int size;

    private BodyReader(Call call, int maxBytes, Supplier<Problem> tooLarge) {
        this.call = call;
        this.exchange = call.exchange();
        this.maxBytes = maxBytes;
        this.tooLarge = tooLarge;
        this.announcedBytes = exchange.contentLength();
    }

    /** Gives {@code then} the whole body, never a part. While it waits, it tells {@code holding} the memory it takes. */
    static void read(Call call, int maxBytes, Supplier<Problem> tooLarge, IntConsumer holding, Consumer<byte[]> then) {
        var reader = new BodyReader(call, maxBytes, tooLarge);
        if (reader.announcedBytes > maxBytes) {
            throw tooLarge.get();
        }
        if (reader.takeWhatCame()) {
            then.accept(reader.whole());
        } else {
            reader.awaitRest(holding, then);
        }
    }

    private void awaitRest(IntConsumer holding, Consumer<byte[]> then) {
        holding.accept(bytes.length);
        Call.Timer deadline = call.newTimer();
        Duration timeout = call.transferTimeout();
        deadline.set(timeout, () -> {
            throw brokenOff(HttpStatus.REQUEST_TIMEOUT, "did not arrive within " + timeout.toMillis() + " ms");
        });
        // An idle connection keeps its last exchange, and so would keep this listener and the body.
        Runnable stop = () -> {
            deadline.clear();
            exchange.onReadable(null);
        };
        call.onEnd(stop);
        exchange.onReadable(() -> call.attempt(() -> {
            if (takeWhatCame()) {
                stop.run();
                then.accept(whole());
            } else {
                holding.accept(bytes.length);
            }
        }));
    }

    /** Returns whether the body has ended. */
    private boolean takeWhatCame() {
        try {
            return exchange.read(this::append);
        } catch (IOException e) {
            throw cutShort();
        }
    }

    private void append(ByteBuffer part) {
        int count = part.remaining();
        makeRoomFor(count);
        part.get(bytes, size, count);
        size += count;
    }

    private void makeRoomFor(int count) {
        if (size + count > maxBytes) {
            throw tooLarge.get();
        }
        if (size + count > bytes.length) {
            long doubled = Math.min(2L * bytes.length, announcedBytes < 0 ? maxBytes : announcedBytes);
            bytes = Arrays.copyOf(bytes, (int) Math.max(size + count, doubled));
        }
    }

    private byte[] whole() {
        if (announcedBytes >= 0 && size != announcedBytes) {
            throw cutShort();
        }
        byte[] body = size == bytes.length ? bytes : Arrays.copyOf(bytes, size);
        bytes = NOTHING;
        return body;
    }

    private Problem cutShort() {
        return brokenOff(HttpStatus.BAD_REQUEST, "broke off after " + size + " bytes");
    }

    private Problem brokenOff(int status, String how) {
        exchange.refuseKeepAlive();
        return new Problem(status, "the body " + how);
    }
}
