package dev.weir.adapters.tcp;

import dev.weir.adapters.tcp.codec.BadFrameException;
import dev.weir.adapters.tcp.codec.Codec;
import dev.weir.adapters.tcp.codec.Decoder;
import dev.weir.adapters.tcp.codec.Encoder;
import dev.weir.adapters.tcp.codec.Framer;
import dev.weir.adapters.tcp.codec.Problem;
import dev.weir.adapters.tcp.codec.Request;
import dev.weir.domain.reception.Receipt;
import dev.weir.domain.reception.Reception;
import dev.weir.domain.reception.Sender;
import dev.weir.support.net.Deadlines;
import dev.weir.support.net.FramingException;
import dev.weir.support.net.Inbox;
import dev.weir.support.net.ServerContext;
import dev.weir.support.net.Session;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One connection's requests and answers, without its socket: it submits frames to the core, and gives their answers in the
 * order of the frames. One thread uses it.
 */
final class CodecSession extends Session {
    private static final CompletableFuture<Receipt> AT_ONCE =
            CompletableFuture.completedFuture(Receipt.Accepted.CARRY_ON);

    private final ServerContext server;
    private final Reception reception;
    private final Framer framer;
    private final Decoder decoder;
    private final Encoder encoder;
    private final int window;
    private final String protocol;
    private final Deadlines deadlines;
    private final Object peer;
    private final BiConsumer<Receipt, Throwable> onReceipt;
    private final Deque<PendingAnswer> pending = new ArrayDeque<>(1);
    // The answer for frames that were already on their way when the device was told to wait.
    private @Nullable CompletableFuture<Receipt> currentBusy;
    private @Nullable BadFrameException finalError;
    // The last attempt at a frame that the device will not resend. That frame stays in the inbox until it is accepted.
    private @Nullable Attempt attempt;
    // The codec's last sender, and the same with its way in. Reusing it saves hashing its secret for each frame.
    private @Nullable Sender decodedSender;
    private @Nullable Sender portSender;
    private boolean loggedIn;

    /** {@code onAnswer} runs on any thread when an answer may have become ready. */
    CodecSession(
            ServerContext server,
            Reception reception,
            Codec codec,
            Deadlines deadlines,
            Object peer,
            Runnable onAnswer) {
        this.server = server;
        this.reception = reception;
        this.framer = codec.newFramer();
        this.decoder = codec.newDecoder();
        this.encoder = codec.encoder();
        this.window = codec.window();
        this.protocol = codec.name();
        this.deadlines = deadlines;
        this.peer = peer;
        this.onReceipt = (receipt, failure) -> onAnswer.run();
    }

    @Override
    public long frameLength(ByteBuffer bytes) {
        try {
            return framer.length(bytes);
        } catch (BadFrameException e) {
            fail(e);
            return UNKNOWN;
        }
    }

    @Override
    public int envelopeBytes() {
        return framer.envelopeBytes();
    }

    @Override
    public boolean isLoggedIn() {
        return loggedIn;
    }

    @Override
    public boolean hasPendingAnswers() {
        return !pending.isEmpty() || finalError != null;
    }

    @Override
    public void end(FramingException why) {
        Problem problem = switch (why.kind()) {
            case UNFINISHED -> Problem.CORRUPT;
            case MALFORMED -> Problem.MALFORMED;
            case TOO_LARGE -> Problem.TOO_LARGE;
        };
        fail(new BadFrameException(problem, why.text()));
    }

    private void fail(BadFrameException why) {
        if (!isEnding()) {
            end();
            finalError = why;
        }
    }

    @Override
    public boolean take(Inbox inbox, long now) {
        try {
            return takeOrThrow(inbox, now);
        } catch (BadFrameException e) {
            fail(e);
            return false;
        }
    }

    private boolean takeOrThrow(Inbox inbox, long now) throws BadFrameException {
        if (pending.size() >= (loggedIn ? window : 1)) {
            return false;
        }
        if (attempt != null) {
            if (!attempt.isAccepted()) {
                retry(attempt, inbox.frame(), now);
                return false;
            }
            attempt = null;
        } else if (deadlines.holdNanos(now) > 0) {
            if (!turnAway(inbox.frame())) {
                return false;
            }
        } else {
            currentBusy = null;
            submit(decode(inbox.frame()), now);
            if (attempt != null) {
                return false;
            }
        }
        inbox.removeFrame();
        deadlines.frameTaken(now);
        return true;
    }

    @Override
    public byte @Nullable [] nextAnswer(long now) {
        PendingAnswer next = pending.peek();
        if (next == null) {
            BadFrameException why = finalError;
            finalError = null;
            return why == null ? null : error(why.problem(), why.text());
        }
        if (!next.receipt.isDone()) {
            return null;
        }
        pending.remove();
        deadlines.answered(now);
        applyReceipt(next.receipt, now);
        if (next.kind == Kind.UNANSWERED && next.receipt.join() instanceof Receipt.Busy) {
            deadlines.holdBeforeRetry(now);
        }
        return encode(next, next.receipt.join());
    }

    private void retry(Attempt last, ByteBuffer frame, long now) throws BadFrameException {
        if (!pending.isEmpty() || deadlines.holdNanos(now) > 0) {
            return;
        }
        if (now - last.firstNanos >= server.limits().idleTimeout().toNanos()) {
            String text = "gave up on a " + protocol + " frame that its device will not resend: the server stayed busy";
            server.counter().warn(text, null);
            throw new BadFrameException(Problem.CORRUPT, text);
        }
        submit(decode(frame), now);
    }

    private boolean turnAway(ByteBuffer frame) {
        if (currentBusy == null) {
            return false;
        }
        CompletableFuture<Receipt> busy = currentBusy;
        OptionalLong tag = decoder.peekTag(frame);
        tag.ifPresent(value -> pending.add(new PendingAnswer(Kind.DATA, value, busy)));
        return tag.isPresent();
    }

    private Request decode(ByteBuffer frame) throws BadFrameException {
        try {
            return decoder.decode(frame);
        } catch (IllegalArgumentException e) {
            throw new BadFrameException(Problem.MALFORMED, Objects.toString(e.getMessage(), "a field is not valid"));
        } catch (BufferUnderflowException e) {
            throw new BadFrameException(Problem.MALFORMED, "the frame is too short for its fields");
        }
    }

    /** Keeps no message: a frame of tiny records decodes to ten times its size, and only this call holds that. */
    private void submit(Request request, long now) throws BadFrameException {
        if (request instanceof Request.Data data) {
            expectAnswer(Kind.DATA, data.tag(), reception.receive(onThisPort(data.sender()), data.messages()), now);
        } else if (request instanceof Request.Unanswered data) {
            CompletableFuture<Receipt> receipt = reception.receive(onThisPort(data.sender()), data.messages());
            attempt = new Attempt(receipt, attempt == null ? now : attempt.firstNanos);
            expectAnswer(Kind.UNANSWERED, 0, receipt, now);
        } else if (request instanceof Request.Login login) {
            if (loggedIn) {
                throw new BadFrameException(Problem.MALFORMED, "this connection has logged in already");
            }
            expectAnswer(Kind.LOGIN, 0, reception.greet(onThisPort(login.sender())), now);
        } else {
            expectAnswer(Kind.KEEP_ALIVE, 0, AT_ONCE, now);
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private Sender onThisPort(Sender sender) {
        if (portSender == null || sender != decodedSender) {
            decodedSender = sender;
            portSender = sender.via(protocol);
        }
        return portSender;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The outcome is read from the receipt itself.
    private void expectAnswer(Kind kind, long tag, CompletableFuture<Receipt> receipt, long now) {
        pending.add(new PendingAnswer(kind, tag, receipt));
        if (receipt.isDone()) {
            // Its answer may have to wait for its turn, but the next frame must not reach the core meanwhile.
            applyReceipt(receipt, now);
        } else {
            receipt.whenComplete(onReceipt);
        }
    }

    private void applyReceipt(CompletableFuture<Receipt> done, long now) {
        Receipt receipt = done.join();
        if (receipt instanceof Receipt.Accepted accepted) {
            if (!accepted.pause().isZero()) {
                deadlines.hold(accepted.pause(), now);
            }
        } else if (receipt instanceof Receipt.Busy busy) {
            deadlines.hold(busy.retryAfter(), now);
            currentBusy = done;
        } else {
            end();
        }
    }

    private byte[] encode(PendingAnswer answered, Receipt receipt) {
        if (answered.kind == Kind.KEEP_ALIVE) {
            return encoder.alive();
        }
        if (answered.kind == Kind.UNANSWERED && !(receipt instanceof Receipt.Refused)) {
            loggedIn |= receipt instanceof Receipt.Accepted;
            return new byte[0];
        }
        boolean isLogin = answered.kind == Kind.LOGIN;
        if (receipt instanceof Receipt.Accepted accepted) {
            loggedIn = true;
            return isLogin
                    ? encoder.welcome(server.time().wallMs())
                    : encoder.acknowledge(answered.tag, accepted.pause());
        }
        if (receipt instanceof Receipt.Busy busy) {
            byte[] answer =
                    isLogin ? encoder.loginBusy(busy.retryAfter()) : encoder.busy(answered.tag, busy.retryAfter());
            if (isLogin && answer.length == 0) {
                end();
            }
            return answer;
        }
        var refused = (Receipt.Refused) receipt;
        pending.clear();
        finalError = null;
        boolean tooLarge = refused.reason() == Receipt.Refused.Reason.TOO_LARGE;
        return error(tooLarge ? Problem.TOO_LARGE : Problem.NOT_ALLOWED, refused.text());
    }

    private byte[] error(Problem problem, String text) {
        server.counter().error(peer, text);
        return encoder.error(problem, text, loggedIn);
    }

    private enum Kind {
        LOGIN,
        DATA,
        UNANSWERED,
        KEEP_ALIVE
    }

    private record PendingAnswer(Kind kind, long tag, CompletableFuture<Receipt> receipt) {}

    private record Attempt(CompletableFuture<Receipt> receipt, long firstNanos) {
        boolean isAccepted() {
            return receipt.isDone() && receipt.join() instanceof Receipt.Accepted;
        }
    }
}
