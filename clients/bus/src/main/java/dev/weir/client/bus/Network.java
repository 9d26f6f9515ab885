package dev.weir.client.bus;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The client's own thread: it gives each channel a turn, then waits until one has something to do. */
final class Network {
    private static final long STOP_MARGIN_MS = 150;
    private static final long PAUSE_AFTER_FAILURE_MS = 100;

    /** What a client had been asked to do at some moment. */
    private record Goal(long offers, long subscriptions, long publications) {}

    private final Shared shared;
    private final Link link;
    private final Publisher publisher;
    private final Subscriber subscriber;
    private final List<Channel> channels;
    private final Thread thread = Shared.daemon(this::run, "weir-bus");
    private long closeBy = Shared.NEVER;
    private long nextTurnAt;

    Network(Shared shared, Link link, Publisher publisher, Subscriber subscriber) {
        this.shared = shared;
        this.link = link;
        this.publisher = publisher;
        this.subscriber = subscriber;
        channels = List.of(link.channel, publisher.channel, subscriber.channel);
    }

    void start() {
        thread.start();
    }

    void stop() {
        synchronized (shared) {
            shared.isClosing = true;
            closeBy = Math.min(closeBy, shared.now() + shared.settings.lingerMs());
            shared.wakeNetwork();
        }
        try {
            thread.join(shared.settings.lingerMs() + STOP_MARGIN_MS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    void sync(Duration timeout) throws TimeoutException, InterruptedException {
        long start = System.nanoTime();
        synchronized (shared) {
            shared.checkOpen();
            Goal goal = goalNow();
            for (Optional<Channel> lagging = lagging(goal); lagging.isPresent(); lagging = lagging(goal)) {
                long leftNanos = TimeUnit.NANOSECONDS.convert(timeout) - (System.nanoTime() - start);
                if (leftNanos <= 0) {
                    throw new TimeoutException(lagging.get().describe());
                }
                TimeUnit.NANOSECONDS.timedWait(shared, leftNanos);
                shared.checkOpen();
            }
        }
    }

    BusStatus status() {
        synchronized (shared) {
            return new BusStatus(
                    shared.isUp,
                    channels.stream().mapToLong(Channel::connectionsLost).sum(),
                    publisher.waiting(),
                    subscriber.missed(),
                    publisher.refused(),
                    shared.isClosing
                            ? Optional.of("the client is closed")
                            : lagging(goalNow()).filter(Channel::isDown).map(Channel::describe));
        }
    }

    private Goal goalNow() {
        return new Goal(link.offers.wanted, subscriber.versions.wanted, publisher.finished() + publisher.waiting());
    }

    private Optional<Channel> lagging(Goal goal) {
        if (!shared.isUp || link.offers.confirmed < goal.offers()) {
            return Optional.of(link.channel);
        }
        if (subscriber.versions.confirmed < goal.subscriptions()) {
            return Optional.of(subscriber.channel);
        }
        return publisher.finished() < goal.publications() ? Optional.of(publisher.channel) : Optional.empty();
    }

    private void run() {
        try (var selector = shared.selector) {
            try {
                while (turn()) {
                    long waitMs = nextTurnAt - shared.now();
                    if (waitMs > 0) {
                        selector.select(key -> {}, Math.min(waitMs, Integer.MAX_VALUE));
                    }
                }
            } finally {
                disconnect();
            }
        } catch (IOException e) {
            Shared.LOG.log(Level.ERROR, "The bus client cannot wait for its sockets, and has closed", e);
        }
    }

    /** Returns false when it is time to stop. */
    private boolean turn() {
        synchronized (shared) {
            long now = shared.now();
            try {
                long due = Math.min(link.turn(now), Math.min(publisher.turn(now), subscriber.turn(now)));
                nextTurnAt = channels.stream().anyMatch(Channel::isReady) ? now : Math.min(due, closeBy);
            } catch (RuntimeException e) {
                Shared.LOG.log(Level.WARNING, "A socket to the bus failed", e);
                channels.forEach(channel -> channel.fault("a socket failed: " + e));
                nextTurnAt = now + PAUSE_AFTER_FAILURE_MS;
            }
            shared.notifyAll();
            return !shared.isClosing || (now < closeBy && (publisher.waiting() > 0 || link.hasAnswersToSend()));
        }
    }

    private void disconnect() {
        synchronized (shared) {
            long lingerMs = shared.isClosing ? Math.max(0, closeBy - shared.now()) : 0;
            shared.isClosing = true;
            shared.isUp = false;
            shared.notifyAll();
            link.abandonCalls();
            link.channel.close(lingerMs);
            publisher.channel.close(lingerMs);
            subscriber.channel.close(0);
            if (publisher.waiting() > 0) {
                Shared.LOG.log(Level.WARNING, "Closed with {0} publications unsent", publisher.waiting());
            }
        }
        shared.threads.shutdown();
        shared.context.term();
    }
}
