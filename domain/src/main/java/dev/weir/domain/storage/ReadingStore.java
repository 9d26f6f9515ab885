package dev.weir.domain.storage;

import dev.weir.domain.feed.ConsumerCursors;
import dev.weir.domain.feed.ConsumerTokens;
import dev.weir.domain.feed.FeedPublication;
import dev.weir.domain.feed.Housekeeping;
import dev.weir.domain.feed.LatestReadings;
import dev.weir.domain.feed.OutboxQueue;
import dev.weir.domain.lease.Leases;
import dev.weir.domain.reading.Deduplication;
import dev.weir.domain.reading.Erasures;
import dev.weir.domain.reading.History;
import dev.weir.domain.reading.Quarantine;
import java.util.List;
import java.util.Optional;

/**
 * The store of readings, with all that must commit together with them. To keep readings in an engine of your own,
 * implement this, and give it to {@link Storage#of}.
 */
public interface ReadingStore {
    /** Stores each message if it is absent. */
    Deduplication deduplication();

    /** Reads stored readings back. */
    History history();

    Quarantine quarantine();

    Erasures erasures();

    FeedPublication feeds();

    LatestReadings latest();

    Housekeeping housekeeping();

    ConsumerTokens tokens();

    Leases leases();

    /** Returns nothing if hosts cannot append in their own transactions. A wrapper must pass it on. */
    default Optional<OutboxQueue> outbox() {
        return Optional.empty();
    }

    /** Returns nothing if the store keeps no cursors for named consumers. A wrapper must pass it on. */
    default Optional<ConsumerCursors> consumers() {
        return Optional.empty();
    }

    /** Returns a line for each persistent fault that the store has found, which fails health. It answers from memory. */
    default List<String> problems() {
        return List.of();
    }
}
