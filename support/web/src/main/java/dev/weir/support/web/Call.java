package dev.weir.support.web;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One request, from its arrival until it has its answer or its client has gone. It belongs to the connection's I/O
 * thread, so it needs no locks; other threads come in through {@link #post} and {@link #when}.
 *
 * <p>An {@link IllegalArgumentException} from a step on the I/O thread is a 400, since such a step can only have read the
 * request. One from a future is a 500: it may come from stored data.
 */
public final class Call {
    /** An answer of this size is sent however little memory is left, so that stalled clients cannot stop the others. */
    public static final int SMALL_BYTES = 8 * 1024;

    private final Request request;
    private final AdminToken adminToken;
    private final Budget.Share unsent;
    private final Duration transferTimeout;
    private final ResponseWriter writer;
    private final List<Runnable> cleanups = new ArrayList<>();
    private @Nullable Consumer<Problem> refusal;
    private boolean streaming;
    private volatile boolean ended;

    Call(Request request, AdminToken adminToken, Budget.Share unsent, Duration transferTimeout) {
        this.request = request;
        this.adminToken = adminToken;
        this.unsent = unsent;
        this.transferTimeout = transferTimeout;
        this.writer = new ResponseWriter(request.exchange(), unsent, transferTimeout);
        request.exchange().onComplete(() -> {
            cleanUp();
            writer.close();
        });
    }

    public Request request() {
        return request;
    }

    public Executor ioThread() {
        return exchange().ioThread();
    }

    Exchange exchange() {
        return request.exchange();
    }

    Duration transferTimeout() {
        return transferTimeout;
    }

    /** Any thread may ask. */
    public boolean hasEnded() {
        return ended;
    }

    public void onEnd(Runnable cleanup) {
        cleanups.add(cleanup);
    }

    /** Attempts the step if the client hangs up, on a server that can tell without writing. */
    public void onHangup(Runnable step) {
        onEnd(exchange().onHangup(() -> attempt(step)));
    }

    /** Sets how a problem is answered, in place of its own reply. */
    public void onProblem(Consumer<Problem> handler) {
        refusal = handler;
    }

    /** Runs the step unless the call has ended. What it throws becomes the answer. */
    public void attempt(Runnable step) {
        try {
            if (!ended) {
                step.run();
            }
        } catch (IllegalArgumentException badInput) {
            fail(Problem.refusing(badInput));
        } catch (RuntimeException e) {
            fail(e);
        }
    }

    /** Attempts the step on the I/O thread. Any thread may call it. */
    public void post(Runnable step) {
        try {
            ioThread().execute(() -> attempt(step));
        } catch (RejectedExecutionException serverStopped) {
            abort();
        }
    }

    /** Attempts the step with the future's value, or answers with its failure. */
    @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are dealt with here.
    public <T> void when(CompletableFuture<T> future, Consumer<T> step) {
        future.whenComplete((value, failure) -> {
            Runnable outcome = failure == null ? () -> step.accept(value) : () -> fail(failure);
            if (exchange().isInIoThread()) {
                attempt(outcome);
            } else {
                post(outcome);
            }
        });
    }

    public void answer(CompletableFuture<Reply> reply) {
        when(reply, this::send);
    }

    /** Sends what the blocking work returns. */
    public void answerOn(Executor pool, Supplier<Reply> work) {
        answer(replyFrom(pool, work));
    }

    /** Runs blocking work, unless the call ends while it is queued, and reserves the memory of its reply. */
    public CompletableFuture<Reply> replyFrom(Executor pool, Supplier<Reply> work) {
        Supplier<Reply> counted = () -> {
            if (ended) {
                throw new CancellationException();
            }
            Reply reply = work.get();
            reserve(reply.body().length);
            return reply;
        };
        return CompletableFuture.supplyAsync(counted, pool);
    }

    /** Reserves this much for what it sends next, in place of what it had. Any thread may call it. */
    public boolean tryReserve(long bytes) {
        return unsent.tryHold(bytes) || bytes <= SMALL_BYTES;
    }

    /** As {@link #tryReserve}, but throws a 503. */
    public void reserve(long bytes) {
        if (!tryReserve(bytes)) {
            throw Problem.unavailable("answers that other clients have yet to read take all the memory for them");
        }
    }

    private void fail(Throwable failure) {
        Problem problem = Problem.of(failure, () -> adminToken.admits(request));
        if (refusal == null) {
            send(problem.reply());
        } else {
            refusal.accept(problem);
        }
    }

    /** Sends a whole answer, and ends the call. The first one counts, and later ones are dropped. */
    public void send(Reply reply) {
        if (ended || streaming) {
            return;
        }
        cleanUp();
        reply.describeIn(exchange());
        if (reply.status() == HttpStatus.UNAUTHORIZED) {
            Credentials.challenge(request);
        }
        if (reply.body().length == 0) {
            writer.end();
        } else {
            exchange().setContentLength(reply.body().length);
            writer.write(ByteBuffer.wrap(reply.body()), writer::end);
        }
    }

    /** Begins a stream with the reply's head and body, and attempts {@code then} once they are written. */
    public void open(Reply reply, Runnable then) {
        streaming = true;
        reply.describeIn(exchange());
        write(reply.body(), then);
    }

    /** Continues the stream. Call it only once the last write is done. */
    public void write(byte[] bytes, Runnable then) {
        writer.write(ByteBuffer.wrap(bytes), () -> attempt(then));
    }

    /** Ends the stream. Call it only once the last write is done. */
    public void close() {
        writer.end();
    }

    /** Closes the connection. */
    public void abort() {
        writer.abort();
    }

    /** A slow or idle connection keeps its call, which therefore lets go of all that went into the answer. */
    private void cleanUp() {
        ended = true;
        refusal = null;
        cleanups.forEach(Runnable::run);
        cleanups.clear();
    }

    public Timer newTimer() {
        return new Timer();
    }

    /** One step for later, which does not outlive the call. */
    public final class Timer {
        private @Nullable Runnable cancel;

        private Timer() {
            onEnd(this::clear);
        }

        public void set(Duration delay, Runnable step) {
            clear();
            if (!ended) {
                cancel = exchange().schedule(delay, () -> attempt(step));
            }
        }

        public void clear() {
            if (cancel != null) {
                cancel.run();
                cancel = null;
            }
        }
    }
}
