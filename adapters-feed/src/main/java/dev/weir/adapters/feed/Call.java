package dev.weir.adapters.feed;

import io.undertow.server.HttpServerExchange;
import io.undertow.util.Headers;
import io.undertow.util.WorkerUtils;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.xnio.IoUtils;
import org.xnio.XnioExecutor;

/**
 * One request, from its arrival until it is answered or its client has gone. It belongs to the connection's I/O
 * thread, so it needs no locks; other threads come in through {@link #post} and {@link #when}.
 */
final class Call {
    private final HttpServerExchange exchange;
    private final Budget.Share unsent;
    private final Duration transferTimeout;
    private final List<Runnable> cleanups = new ArrayList<>();
    private final Timer stall = new Timer();
    private Consumer<Problem> refusal = this::refuse;
    private Runnable stopping = this::abort;
    private volatile boolean ended;

    Call(HttpServerExchange exchange, Budget.Share unsent, Duration transferTimeout) {
        this.exchange = exchange;
        this.unsent = unsent;
        this.transferTimeout = transferTimeout;
        onEnd(unsent::close);
        exchange.addExchangeCompleteListener((done, next) -> {
            ended = true;
            cleanups.forEach(Runnable::run);
            next.proceed();
        });
    }

    HttpServerExchange exchange() {
        return exchange;
    }

    /** Returns its part of the memory for answers. Any thread may use it. */
    Budget.Share unsent() {
        return unsent;
    }

    /** Any thread may ask. */
    boolean hasEnded() {
        return ended;
    }

    void onEnd(Runnable cleanup) {
        cleanups.add(cleanup);
    }

    /** Sets how problems are told, for an answer that is more than one reply. */
    void onProblem(Consumer<Problem> handler) {
        refusal = handler;
    }

    /** Sets how it ends soon, when the server stops. */
    void onStop(Runnable step) {
        stopping = step;
    }

    /** Any thread may call it. */
    void stop() {
        post(() -> stopping.run());
    }

    /** Runs the step unless the call has ended. What it throws becomes the answer. */
    void attempt(Runnable step) {
        try {
            if (!ended) {
                step.run();
            }
        } catch (RuntimeException e) {
            fail(e);
        }
    }

    /** Attempts the step on the I/O thread. Any thread may call it. */
    void post(Runnable step) {
        try {
            exchange.getIoThread().execute(() -> attempt(step));
        } catch (RejectedExecutionException serverStopped) {
            abort();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are dealt with here.
    <T> void when(CompletableFuture<T> future, Consumer<T> step) {
        future.whenComplete((value, failure) -> {
            Runnable outcome = failure == null ? () -> step.accept(value) : () -> fail(failure);
            if (exchange.isInIoThread()) {
                attempt(outcome);
            } else {
                post(outcome);
            }
        });
    }

    /** Sends what the blocking work returns. */
    void answerOn(Executor pool, Supplier<Reply> work) {
        when(CompletableFuture.supplyAsync(() -> affordable(work.get()), pool), this::send);
    }

    private Reply affordable(Reply reply) {
        unsent.hold(reply.size());
        return reply;
    }

    void fail(Throwable failure) {
        refusal.accept(Problem.of(failure));
    }

    void refuse(Problem problem) {
        send(problem.isPassing() && Accept.wantsStream(exchange) ? EventFrames.comeBack(problem) : problem.reply());
    }

    /** The first reply counts, and later ones are dropped. */
    void send(Reply reply) {
        if (ended || !exchange.isResponseChannelAvailable()) {
            return;
        }
        ByteBuffer body = reply.describeIn(exchange);
        if (body.hasRemaining()) {
            exchange.getResponseHeaders().put(Headers.CONTENT_LENGTH, body.remaining());
        }
        exchange.getResponseSender().send(body);
        expectProgress(body);
    }

    /** Undertow would wait for ever for a client to read its answer, or to finish a body that was refused. */
    void expectProgress(ByteBuffer sending) {
        int remaining = sending.remaining();
        stall.set(transferTimeout, () -> {
            if (sending.remaining() == remaining) {
                abort();
            } else {
                expectProgress(sending);
            }
        });
    }

    void sent() {
        stall.clear();
        unsent.hold(0);
    }

    void abort() {
        IoUtils.safeClose(exchange.getConnection());
    }

    Timer newTimer() {
        return new Timer();
    }

    /** One step for later, which does not outlive the call. */
    final class Timer {
        private XnioExecutor.@Nullable Key key;

        private Timer() {
            onEnd(this::clear);
        }

        void set(Duration delay, Runnable step) {
            clear();
            if (!ended) {
                key = WorkerUtils.executeAfter(
                        exchange.getIoThread(), () -> attempt(step), delay.toMillis(), TimeUnit.MILLISECONDS);
            }
        }

        void clear() {
            if (key != null) {
                key.remove();
                key = null;
            }
        }
    }
}
