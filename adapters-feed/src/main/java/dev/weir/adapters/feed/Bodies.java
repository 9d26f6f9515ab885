package dev.weir.adapters.feed;

import io.undertow.connector.PooledByteBuffer;
import io.undertow.server.HttpServerExchange;
import io.undertow.util.Headers;
import io.undertow.util.StatusCodes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.xnio.channels.StreamSourceChannel;

/** Collects requests' bodies without holding a thread, and hands each to the pool once it is whole. */
final class Bodies {
    static final int MAX_BYTES = 4 * 1024 * 1024;
    // Most clients see no answer until they have sent all, so this much of a refused body is read and dropped.
    static final long MAX_DISCARDED_BYTES = 4L * MAX_BYTES;

    private final Budget budget = new Budget(8L * MAX_BYTES);
    private final Executor pool;
    private final Duration timeout;

    Bodies(Executor pool, Duration timeout) {
        this.pool = pool;
        this.timeout = timeout;
    }

    void answer(Call call, Function<byte[], Reply> work) {
        HttpServerExchange exchange = call.exchange();
        String coding = exchange.getRequestHeaders().getFirst(Headers.CONTENT_ENCODING);
        if (coding != null && !coding.equalsIgnoreCase("identity")) {
            throw new Problem(StatusCodes.UNSUPPORTED_MEDIA_TYPE, "send the body without a Content-Encoding");
        }
        checkSize(exchange.getRequestContentLength());
        new Upload(call, work).start();
    }

    private static void checkSize(long bytes) {
        if (bytes > MAX_BYTES) {
            throw Problem.tooLarge("the body is over the limit of " + MAX_BYTES + " bytes");
        }
    }

    private final class Upload {
        private final Call call;
        private final Function<byte[], Reply> work;
        private final StreamSourceChannel channel;
        private final Call.Timer deadline;
        private final Budget.Share memory = budget.newShare();
        private ByteArrayOutputStream bytes = new ByteArrayOutputStream();

        Upload(Call call, Function<byte[], Reply> work) {
            this.call = call;
            this.work = work;
            this.channel = call.exchange().getRequestChannel();
            this.deadline = call.newTimer();
        }

        void start() {
            call.onEnd(memory::close);
            call.onProblem(problem -> {
                stop();
                call.refuse(problem);
            });
            deadline.set(timeout, () -> {
                throw brokenOff(StatusCodes.REQUEST_TIME_OUT, "did not arrive within " + timeout.toMillis() + " ms");
            });
            channel.getReadSetter().set(ready -> call.attempt(this::read));
            read();
        }

        private void read() {
            if (!readToEnd()) {
                channel.resumeReads();
                return;
            }
            long announced = call.exchange().getRequestContentLength();
            // Undertow reports an end also when it gives a connection up.
            if (announced >= 0
                    ? bytes.size() != announced
                    : !call.exchange().getConnection().isOpen()) {
                throw brokenOff(StatusCodes.BAD_REQUEST, "broke off after " + bytes.size() + " bytes");
            }
            byte[] body = bytes.toByteArray();
            stop();
            call.answerOn(pool, () -> work.apply(body));
        }

        private boolean readToEnd() {
            try (PooledByteBuffer pooled =
                    call.exchange().getConnection().getByteBufferPool().allocate()) {
                ByteBuffer buffer = pooled.getBuffer();
                int count = channel.read(buffer);
                for (; count > 0; count = channel.read(buffer.clear())) {
                    checkSize((long) bytes.size() + count);
                    memory.hold((long) bytes.size() + count);
                    byte[] part = new byte[count];
                    buffer.flip().get(part);
                    bytes.writeBytes(part);
                }
                return count < 0;
            } catch (IOException e) {
                throw brokenOff(StatusCodes.BAD_REQUEST, "broke off after " + bytes.size() + " bytes");
            }
        }

        private Problem brokenOff(int status, String how) {
            call.exchange().setPersistent(false);
            return new Problem(status, "the body " + how);
        }

        private void stop() {
            deadline.clear();
            channel.suspendReads();
            bytes = new ByteArrayOutputStream(0);
        }
    }
}
