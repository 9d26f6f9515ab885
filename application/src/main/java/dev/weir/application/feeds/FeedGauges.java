package dev.weir.application.feeds;

import dev.weir.domain.feed.ConsumerCursors;
import dev.weir.domain.feed.ConsumerState;
import dev.weir.domain.feed.ConsumerStatus;
import dev.weir.domain.feed.Entry;
import dev.weir.domain.feed.Feed;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.Filter;
import dev.weir.domain.feed.OutboxStatus;
import dev.weir.domain.storage.Storage;
import dev.weir.domain.time.TimeSource;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Measures the outbox and the consumers, and remembers the last figures for those who must not wait for storage. */
public final class FeedGauges {

    private final Storage storage;
    private final FeedReader reader;
    private final TimeSource time;
    private volatile OutboxStatus outbox = OutboxStatus.EMPTY;
    private volatile List<ConsumerStatus> consumers = List.of();

    public FeedGauges(Storage storage, FeedReader reader, TimeSource time) {
        this.storage = storage;
        this.reader = reader;
        this.time = time;
    }

    public void measure() {
        outbox = countOutbox();
        consumers = countConsumers();
    }

    public OutboxStatus outbox() {
        return outbox;
    }

    public List<ConsumerStatus> consumers() {
        return consumers;
    }

    /** Asks storage. */
    public OutboxStatus countOutbox() {
        return storage.outbox().map(queue -> queue.status(time.wallMs())).orElse(OutboxStatus.EMPTY);
    }

    /** Asks storage. */
    public List<ConsumerStatus> countConsumers() {
        List<ConsumerState> states =
                storage.consumers().map(ConsumerCursors::list).orElse(List.of());
        Set<FeedName> consumed = states.stream().map(ConsumerState::feed).collect(Collectors.toSet());
        Map<FeedName, Feed> feeds = states.isEmpty()
                ? Map.of()
                : reader.list(consumed::contains).stream().collect(Collectors.toMap(Feed::name, feed -> feed));
        return states.stream()
                .map(state -> statusOf(state, feeds.get(state.feed())))
                .toList();
    }

    private ConsumerStatus statusOf(ConsumerState state, @Nullable Feed feed) {
        long position = state.cursor().position();
        long lag = feed == null ? 0 : Math.max(0, feed.lastPosition() - position);
        List<Entry> next = lag == 0
                ? List.of()
                : reader.scan(state.feed(), position, Filter.ALL, 1).entries();
        long ageMs =
                next.isEmpty() ? 0 : Math.max(0, time.wallMs() - next.get(0).appendedAtMs());
        return new ConsumerStatus(
                state.name(),
                state.feed(),
                state.cursor(),
                lag,
                Duration.ofMillis(ageMs),
                state.failures(),
                state.lastFailure());
    }
}
