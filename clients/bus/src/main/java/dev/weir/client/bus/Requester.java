package dev.weir.client.bus;

import dev.weir.client.bus.Outcome.Nack;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Queue;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Calls, from the request to its one outcome. */
final class Requester {

    /** Lets the broker's more exact reason arrive first. */
    private static final long GRACE_MS = 250;

    /** Only its caller waits for a blocking call's future, so that one can be completed on the network thread. */
    private record Call(long id, long deadline, boolean isBlocking, CompletableFuture<Outcome> future) {}

    private record Ended(Call call, Outcome outcome) {
        void complete() {
            call.future().complete(outcome);
        }

        long bytes() {
            return outcome instanceof Outcome.Reply reply ? reply.body().memoryBytes() : 0;
        }
    }

    private final Shared shared;
    private final Map<Long, Call> pending = new HashMap<>();
    private final NavigableSet<Call> byDeadline =
            new TreeSet<>(Comparator.comparingLong(Call::deadline).thenComparingLong(Call::id));
    private final Map<Call, Request> unsent = new LinkedHashMap<>();
    private final Queue<Ended> ended = new ArrayDeque<>();
    private long unsentBytes;
    private long endedBytes;
    private long lastId;
    private boolean isCompleting;
    private @Nullable Ended completing;

    Requester(Shared shared) {
        this.shared = shared;
    }

    CompletableFuture<Outcome> call(Request request, boolean isBlocking) {
        long timeoutMs = request.timeout().toMillis();
        synchronized (shared) {
            shared.checkOpen();
            if (pending.size() + ended.size() >= shared.settings.maxCalls()) {
                throw new BusFullException(shared.settings.maxCalls() + " calls are pending, which is maxCalls");
            }
            if (unsentBytes >= shared.settings.queueBytes()) {
                throw new BusFullException("unsent requests have reached queueBytes, " + shared.settings.queueBytes());
            }
            var call = new Call(++lastId, shared.now() + timeoutMs, isBlocking, new CompletableFuture<>());
            pending.put(call.id(), call);
            byDeadline.add(call);
            unsent.put(call, request);
            unsentBytes += request.body().memoryBytes();
            shared.wakeNetwork();
            return call.future();
        }
    }

    void send(Channel channel, long now) {
        for (int sent = 0; !unsent.isEmpty(); sent++) {
            Map.Entry<Call, Request> next = unsent.entrySet().iterator().next();
            if (sent == Shared.BATCH || !send(channel, next.getKey(), next.getValue(), now)) {
                channel.sendMoreLater();
                return;
            }
        }
    }

    /** Returns false if the call must wait for room in the socket. */
    private boolean send(Channel channel, Call call, Request request, long now) {
        byte[] head = Wire.request(call.id(), Math.max(1, call.deadline() - now), request.resend(), request.service());
        Optional<String> excess = Wire.excess(head, request.body(), shared.largestBytes);
        if (now > call.deadline()) {
            end(call, new Nack(NackReason.TIMEOUT, "the time ran out before the request could be sent"));
        } else if (excess.isPresent()) {
            end(call, new Nack(NackReason.TOO_LARGE, excess.get()));
        } else if (channel.send(head, request.body().frames())) {
            dropRequest(call);
        } else {
            return false;
        }
        return true;
    }

    void receive(Wire.Answer answer) {
        Call call = pending.get(answer.id());
        if (call != null) {
            boolean fits =
                    call.isBlocking() || answer.outcome() instanceof Nack || endedBytes < shared.settings.queueBytes();
            end(
                    call,
                    fits ? answer.outcome() : new Nack(NackReason.OVERLOADED, "the client had no room for the reply"));
        }
    }

    /** Ends overdue calls, and returns when the next will be. */
    long expire(Channel channel, long now) {
        while (!byDeadline.isEmpty()) {
            Call call = byDeadline.first();
            if (now < call.deadline() + GRACE_MS) {
                return call.deadline() + GRACE_MS;
            }
            if (!shared.isUp) {
                end(call, new Nack(NackReason.BROKER_LOST, channel.problem()));
            } else if (channel.heardAt() < call.deadline()) {
                end(call, new Nack(NackReason.BROKER_LOST, "the broker did not answer"));
            } else {
                end(call, new Nack(NackReason.TIMEOUT, "the broker is alive, but did not answer in time"));
            }
        }
        return Shared.NEVER;
    }

    void abandonSent(String why) {
        var nack = new Nack(NackReason.BROKER_LOST, why);
        for (Call call : List.copyOf(byDeadline)) {
            if (!unsent.containsKey(call)) {
                end(call, nack);
            }
        }
    }

    void abandonAll() {
        abandonSent("the client was closed");
        var nack = new Nack(NackReason.BROKER_LOST, "the client was closed before it sent the request");
        List.copyOf(unsent.keySet()).forEach(call -> end(call, nack));
    }

    /** Completes what is left on the caller's thread, since the usual one may be stuck in a stage. */
    void close() {
        List<Ended> left;
        synchronized (shared) {
            left = Stream.concat(Stream.ofNullable(completing), ended.stream()).toList();
            ended.clear();
        }
        left.forEach(Ended::complete);
    }

    private void dropRequest(Call call) {
        Request request = unsent.remove(call);
        if (request != null) {
            unsentBytes -= request.body().memoryBytes();
        }
    }

    private void end(Call call, Outcome outcome) {
        pending.remove(call.id());
        byDeadline.remove(call);
        dropRequest(call);
        if (call.isBlocking()) {
            call.future().complete(outcome);
            return;
        }
        var waiting = new Ended(call, outcome);
        ended.add(waiting);
        endedBytes += waiting.bytes();
        if (!isCompleting) {
            isCompleting = true;
            shared.threads.execute(this::completeFutures);
        }
    }

    private void completeFutures() {
        for (Ended next = takeEnded(); next != null; next = takeEnded()) {
            next.complete();
        }
    }

    private @Nullable Ended takeEnded() {
        synchronized (shared) {
            Ended next = ended.poll();
            completing = next;
            if (next == null) {
                isCompleting = false;
            } else {
                endedBytes -= next.bytes();
            }
            return next;
        }
    }
}
