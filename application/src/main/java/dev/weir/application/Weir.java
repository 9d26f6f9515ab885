package dev.weir.application;

import dev.weir.application.feeds.OutboxRelay;
import dev.weir.application.settle.Remapper;
import dev.weir.domain.failure.StorageException;
import dev.weir.domain.feed.Transactions;
import dev.weir.domain.message.Arrival;
import dev.weir.domain.message.Message;
import dev.weir.domain.monitoring.MessageCounts;
import dev.weir.domain.reading.Tally;
import dev.weir.domain.reception.Receipt;
import dev.weir.domain.reception.Reception;
import dev.weir.domain.reception.Sender;
import dev.weir.domain.storage.Storage;
import dev.weir.domain.time.TimeSource;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * The core, ready to embed. It is thread-safe.
 *
 * <pre>{@code
 * try (var weir = Weir.builder(storage).build()) {
 *     weir.devices().register(DeviceId.of("meter-17"));
 *     weir.start();
 *     Receipt receipt = weir.receive(message).join();
 * }
 * }</pre>
 */
public final class Weir implements AutoCloseable {

    private final Settings settings;
    private final Wiring core;
    private final Devices devices;
    private final Sources sources;
    private final Readings readings;
    private final QuarantineAdmin quarantine;
    private final Feeds feeds;
    private final BusJoins joins;
    private final Monitoring monitoring;

    Weir(Storage storage, Settings settings) {
        this.settings = settings;
        core = new Wiring(storage, settings);
        devices = new Devices(storage, settings.time(), core.erasureBegun, core.tails, core.activity);
        sources = new Sources(core.sourceReceiver, core.gauges, storage.leases(), core.subscribing);
        readings = new Readings(storage);
        var remapper = new Remapper(storage, core.sourceReceiver, core.backfill, core.settler);
        quarantine = new QuarantineAdmin(storage.quarantine(), devices, remapper, core.releaser);
        feeds = new Feeds(
                storage.feeds(), core.reader, core.appender, core.readAhead, core.tails, core.housekeeper, settings);
        joins = new BusJoins(
                settings, core.workers, feeds, core.reader, core.appender, core.receiver, core.storedForBus);
        monitoring = new Monitoring(core.sampler, core.activity, core.feedGauges, core.consumers, settings.time());
    }

    public static WeirBuilder builder(Storage storage) {
        return new WeirBuilder(storage);
    }

    /** Warms the device cache and measures the backlog, then starts the threads that do the background work. */
    public void start() {
        core.workers.start(settings.threads());
    }

    /**
     * Does one step of each background task on the caller's thread, in place of {@link #start}. Storage failures are
     * retried in later steps, and show in {@link #health}.
     *
     * @return zero if there was nothing to do
     */
    public int step() {
        return core.workers.step();
    }

    /** Returns the port for transports. */
    public Reception reception() {
        return core.receiver;
    }

    /** Receives a message whose sender the host has authenticated. {@link Reception} tells what to expect. */
    public CompletableFuture<Receipt> receive(Message message) {
        return core.receiver.receive(Sender.trusted(message.device()), List.of(message));
    }

    /**
     * Stages historical readings in one transaction on the caller's thread. It is settled like anything else, so it is
     * idempotent. It has no backpressure: call {@link #settle} after each few megabytes.
     *
     * @throws IllegalArgumentException if a payload is too large
     * @throws StorageException if storage fails
     */
    public void backfill(List<Arrival> arrivals) {
        core.backfill.stage(arrivals);
    }

    /**
     * Settles, on the caller's thread, all that is staged now. It is safe beside any other settler.
     *
     * @return the outcomes of the messages that this call settled
     * @throws StorageException if storage fails; what was settled until then stays settled
     */
    public Tally settle() {
        return core.settler.drain();
    }

    /**
     * Does, on the caller's thread, the rest of what a node that settles does in the background: the outbox, erasures, the latest
     * feed, compaction and retention. It is for hosts that call {@link #settle} on a schedule, and safe beside any node.
     *
     * @throws StorageException if storage fails; the next call resumes from there
     */
    public void keepHouse() {
        core.relay.ifPresent(OutboxRelay::drain);
        core.eraser.drain();
        core.latest.drain();
        core.housekeeper.drain();
    }

    public Devices devices() {
        return devices;
    }

    public QuarantineAdmin quarantine() {
        return quarantine;
    }

    public Sources sources() {
        return sources;
    }

    public Readings readings() {
        return readings;
    }

    public Feeds feeds() {
        return feeds;
    }

    /**
     * Returns the way to append to feeds inside the host's transactions. From now on this node publishes what they
     * commit, whatever its roles. It does not touch storage.
     *
     * @param transactions those of this Weir's storage, such as {@code JdbcStorage.transactions()}
     */
    public <T> Outbox<T> outbox(Transactions<T> transactions) {
        OutboxRelay relay = core.relay.orElseThrow(
                () -> new UnsupportedOperationException("this storage has no outbox: it must implement outbox()"));
        relay.poll();
        return new Outbox<>(transactions, core.appender, relay);
    }

    public Consumers consumers() {
        return core.consumers;
    }

    public Tokens tokens() {
        return core.tokens;
    }

    public BusJoins joins() {
        return joins;
    }

    public Monitoring monitoring() {
        return monitoring;
    }

    /** Returns the clocks that the core uses. */
    public TimeSource time() {
        return settings.time();
    }

    Settings settings() {
        return settings;
    }

    public boolean has(Role role) {
        return settings.roles().contains(role);
    }

    /** Asks storage, so it blocks, and throws {@link StorageException} if that fails. */
    public Status status() {
        MessageCounts ledger = core.gauges.count();
        return new Status(
                ledger.backlog(),
                Duration.ofMillis(ledger.backlogAgeMs()),
                ledger.totals(),
                core.receiver.pressure(),
                core.feedGauges.countOutbox(),
                core.feedGauges.countConsumers());
    }

    /** Answers from memory, at once. */
    public Health health() {
        return new Health(core.problems());
    }

    /**
     * Stops intake, lets commits under way finish and answers them, and tells whoever still waits to retry later. It
     * takes no longer than the close time-out, is idempotent, and closes nothing that the host supplied.
     */
    @Override
    public void close() {
        core.receiver.stop();
        joins.close();
        core.workers.close(settings.closeTimeout());
    }
}
