package dev.weir.application.feeds;

import dev.weir.domain.failure.ConflictException;
import dev.weir.domain.feed.Appended;
import dev.weir.domain.feed.Event;
import dev.weir.domain.feed.FeedKind;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.FeedPublication;
import dev.weir.domain.feed.Transactions;
import dev.weir.domain.feed.UnknownFeedException;
import dev.weir.domain.message.Payload;
import dev.weir.domain.time.TimeSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Appends to the feeds that users make. */
public final class FeedAppender {
    public static final int MAX_BATCH_EVENTS = 10_000;

    private static final int MAX_BATCH_BYTES = 8 * 1024 * 1024;

    private final FeedPublication publication;
    private final Tails tails;
    private final TimeSource time;
    private final int maxPayloadBytes;
    // A feed's kind never changes, and there is a limit to the number of feeds.
    private final Map<FeedName, FeedKind> kinds = new ConcurrentHashMap<>();

    public FeedAppender(FeedPublication publication, Tails tails, TimeSource time, int maxPayloadBytes) {
        this.publication = publication;
        this.tails = tails;
        this.time = time;
        this.maxPayloadBytes = maxPayloadBytes;
    }

    public Appended append(FeedName name, List<Event> events) {
        check(name, events, MAX_BATCH_BYTES, () -> publication.describe(name).kind());
        Appended appended = publication.append(name, List.copyOf(events), time.wallMs());
        tails.changed(name);
        return appended;
    }

    /** Adds the events to the outbox. All that it asks of storage, it asks through the host's transaction. */
    public <T> void enqueue(Transactions<T> transactions, T transaction, FeedName name, List<Event> events) {
        FeedKind kind = check(
                name,
                events,
                Transactions.MAX_ENQUEUED_BYTES,
                () -> Optional.ofNullable(kinds.get(name))
                        .or(() -> transactions.kindOf(transaction, name))
                        .orElseThrow(() -> new UnknownFeedException(name)));
        kinds.putIfAbsent(name, kind);
        if (!events.isEmpty()) {
            transactions.enqueue(transaction, name, kind, events, time.wallMs());
        }
    }

    /** Notes that the feed exists, which a host's transaction with an older snapshot could not see. */
    public void remember(FeedName name, FeedKind kind) {
        kinds.put(name, kind);
    }

    private FeedKind check(FeedName name, List<Event> events, int maxBytes, Supplier<FeedKind> lookUp) {
        if (name.isBuiltIn()) {
            throw new ConflictException("Weir fills the feed " + name + " itself");
        }
        long bytes = events.stream().mapToLong(Event::size).sum();
        if (events.size() > MAX_BATCH_EVENTS || bytes > maxBytes) {
            throw new IllegalArgumentException("the batch has %d events and %d bytes; the limits are %d and %d"
                    .formatted(events.size(), bytes, MAX_BATCH_EVENTS, maxBytes));
        }
        FeedKind kind = lookUp.get();
        for (Event event : events) {
            kind.check(name, event);
            Payload data = event.data();
            if (data != null && data.size() > maxPayloadBytes) {
                throw new IllegalArgumentException(
                        event + " has " + data.size() + " bytes of data; the limit is " + maxPayloadBytes);
            }
        }
        return kind;
    }
}
