package dev.weir.domain.storage;

import dev.weir.domain.device.DeviceRegistry;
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
import dev.weir.domain.staging.Staging;
import java.util.List;
import java.util.Optional;

/** A storage put together from three independent parts. */
record SplitStorage(Staging staging, DeviceRegistry registry, ReadingStore readings) implements Storage {
    @Override
    public Deduplication deduplication() {
        return readings.deduplication();
    }

    @Override
    public History history() {
        return readings.history();
    }

    @Override
    public Quarantine quarantine() {
        return readings.quarantine();
    }

    @Override
    public Erasures erasures() {
        return readings.erasures();
    }

    @Override
    public FeedPublication feeds() {
        return readings.feeds();
    }

    @Override
    public LatestReadings latest() {
        return readings.latest();
    }

    @Override
    public Housekeeping housekeeping() {
        return readings.housekeeping();
    }

    @Override
    public ConsumerTokens tokens() {
        return readings.tokens();
    }

    @Override
    public Optional<OutboxQueue> outbox() {
        return readings.outbox();
    }

    @Override
    public Optional<ConsumerCursors> consumers() {
        return readings.consumers();
    }

    @Override
    public Leases leases() {
        return readings.leases();
    }

    @Override
    public List<String> problems() {
        return readings.problems();
    }
}
