package dev.weir.testkit.memory;

import dev.weir.domain.device.DeviceRegistry;
import dev.weir.domain.feed.ConsumerCursors;
import dev.weir.domain.feed.ConsumerTokens;
import dev.weir.domain.feed.FeedPublication;
import dev.weir.domain.feed.Housekeeping;
import dev.weir.domain.feed.LatestReadings;
import dev.weir.domain.feed.OutboxQueue;
import dev.weir.domain.feed.Transactions;
import dev.weir.domain.lease.Leases;
import dev.weir.domain.reading.Deduplication;
import dev.weir.domain.reading.Erasures;
import dev.weir.domain.reading.History;
import dev.weir.domain.reading.Quarantine;
import dev.weir.domain.reading.Reading;
import dev.weir.domain.staging.Staging;
import dev.weir.domain.storage.Storage;
import java.util.List;
import java.util.Optional;

/** All the storage ports in memory. It is thread-safe, and keeps nothing beyond the object's life. */
public final class MemoryStorage implements Storage {

    private final MemoryStaging staging = new MemoryStaging();
    private final MemoryRegistry registry = new MemoryRegistry();
    private final MemoryReadings readings = new MemoryReadings();

    private final MemoryFeeds feeds = new MemoryFeeds(readings);
    private final MemoryLatest latest = new MemoryLatest(readings, feeds);
    private final MemoryErasures erasures = new MemoryErasures(readings, feeds, latest);
    private final MemoryDeduplication deduplication = new MemoryDeduplication(readings, erasures);
    private final MemoryQuarantine quarantine = new MemoryQuarantine(readings, erasures);
    private final MemoryHousekeeping housekeeping = new MemoryHousekeeping(readings, feeds);
    private final MemoryTokens tokens = new MemoryTokens();
    private final MemoryOutbox outbox = new MemoryOutbox(readings, feeds);
    private final MemoryConsumers consumers = new MemoryConsumers();

    @Override
    public Staging staging() {
        return staging;
    }

    @Override
    public DeviceRegistry registry() {
        return registry;
    }

    @Override
    public Deduplication deduplication() {
        return deduplication;
    }

    @Override
    public History history() {
        return readings;
    }

    @Override
    public Quarantine quarantine() {
        return quarantine;
    }

    @Override
    public Erasures erasures() {
        return erasures;
    }

    @Override
    public FeedPublication feeds() {
        return feeds;
    }

    @Override
    public LatestReadings latest() {
        return latest;
    }

    @Override
    public Housekeeping housekeeping() {
        return housekeeping;
    }

    @Override
    public ConsumerTokens tokens() {
        return tokens;
    }

    /** Returns what {@code Weir.outbox} and {@code Consumers.subscribe} need to share transactions with a test. */
    public Transactions<MemoryTransaction> transactions() {
        return new MemoryTransactions(readings, outbox, consumers);
    }

    /** Begins a transaction as a host would. */
    public MemoryTransaction begin() {
        return new MemoryTransaction(readings);
    }

    @Override
    public Optional<OutboxQueue> outbox() {
        return Optional.of(outbox);
    }

    @Override
    public Optional<ConsumerCursors> consumers() {
        return Optional.of(consumers);
    }

    @Override
    public Leases leases() {
        return readings.leases;
    }

    /** Returns each stored reading in position order, for assertions. */
    public List<Reading> readings() {
        synchronized (readings) {
            return List.copyOf(readings.byPosition.values());
        }
    }
}
