package dev.weir.application;

import dev.weir.application.feeds.FeedAppender;
import dev.weir.application.feeds.FeedGauges;
import dev.weir.application.feeds.FeedReader;
import dev.weir.application.feeds.LatestDeriver;
import dev.weir.application.feeds.OutboxRelay;
import dev.weir.application.feeds.ReadAhead;
import dev.weir.application.feeds.Tails;
import dev.weir.application.housekeep.Eraser;
import dev.weir.application.housekeep.Housekeeper;
import dev.weir.application.monitor.ErasureWatch;
import dev.weir.application.monitor.Gauges;
import dev.weir.application.monitor.Meters;
import dev.weir.application.monitor.QuarantineRoom;
import dev.weir.application.monitor.Sampler;
import dev.weir.application.receive.Backfill;
import dev.weir.application.receive.CommitQueue;
import dev.weir.application.receive.DeviceLoader;
import dev.weir.application.receive.ReceiveRules;
import dev.weir.application.receive.Receiver;
import dev.weir.application.receive.SourceList;
import dev.weir.application.receive.SourceReceiver;
import dev.weir.application.receive.StagingWriter;
import dev.weir.application.receive.Throttle;
import dev.weir.application.settle.PayloadDecoder;
import dev.weir.application.settle.Releaser;
import dev.weir.application.settle.SettlementPlanner;
import dev.weir.application.settle.Settler;
import dev.weir.application.task.FencedTask;
import dev.weir.application.task.Signal;
import dev.weir.application.task.Workers;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.lease.Duty;
import dev.weir.domain.monitoring.ActivityTracker;
import dev.weir.domain.storage.Storage;
import dev.weir.domain.time.TimeSource;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * Makes the core's parts and connects them. The constructor follows a reading from the socket to the feed. A step that
 * has a thread of its own is woken through a {@link Signal} by the step before it.
 */
final class Wiring {
    // The end of a pause between two rounds raises no signal.
    private static final Duration LATEST_IDLE_PERIOD = Duration.ofMillis(500);

    private final Storage storage;
    private final Settings settings;
    private final TimeSource time;
    private final Meters meters;

    private final Signal staged = new Signal();
    private final Signal storedForLatest = new Signal();
    private final Signal feedChanged = new Signal();
    private final Signal hostCommitted = new Signal();
    final Signal storedForBus = new Signal();
    final Signal erasureBegun = new Signal();

    final Workers workers;
    final ActivityTracker activity = new ActivityTracker(Monitoring.MAX_WATCHED_DEVICES);
    final Gauges gauges;
    final Receiver receiver;
    final SourceReceiver sourceReceiver;
    final BooleanSupplier subscribing;
    final Backfill backfill;
    final Settler settler;
    final Releaser releaser;
    final FeedReader reader;
    final ReadAhead readAhead;
    final Tails tails;
    final FeedAppender appender;
    final Optional<OutboxRelay> relay;
    final Consumers consumers;
    final FeedGauges feedGauges;
    final LatestDeriver latest;
    final Eraser eraser;
    final Housekeeper housekeeper;
    final Tokens tokens;
    final Sampler sampler;

    Wiring(Storage storage, Settings settings) {
        this.storage = storage;
        this.settings = settings;
        time = settings.time();
        meters = new Meters(time, settings.monitor());
        workers = new Workers(time, storage.leases(), settings.leaseTerm(), SystemDefaults.AFTER_GRACE);
        long writerId = settings.random().nextLong();

        // 0. Admission control uses the backlog, the disk and quarantine, which are measured each second.
        var room = new QuarantineRoom(settings.maxQuarantined(), settings.maxQuarantinedBytes());
        gauges = new Gauges(storage, settings.freeDisk(), room, time);
        workers.add("monitor", this::eachSecond);

        // 1. Receive: check the sender, admit, stage, acknowledge. A source's deliveries are mapped first, and an
        // import is staged directly.
        var sources = new SourceList();
        receiver = receiver(sources, writerId);
        long salt = settings.random().nextLong();
        sourceReceiver = new SourceReceiver(receiver, sources, time, settings.maxPayloadBytes(), salt);
        subscribing = has(Role.RECEIVE)
                ? workers.compete(Duty.SUBSCRIBING, "subscribe", this::hasSubscriptions)
                : () -> false;
        backfill = new Backfill(storage.staging(), time, settings.maxPayloadBytes(), ~writerId);

        // 2. Settle: look the devices up, decode, then store what is absent and quarantine what may not be stored.
        var planner = new SettlementPlanner(storage, settings.unknownDevices(), time);
        var decoder = new PayloadDecoder(settings.payloadHook(), settings.maxPayloadBytes(), time);
        releaser = new Releaser(storage.quarantine(), decoder, time, this::readingsStored);
        long maxBacklog = settings.loadLimits().maxBacklog();
        settler = new Settler(storage, planner, decoder, gauges, meters, maxBacklog, this::readingsStored);
        addDuty(Duty.SETTLING, "settle", settler, staged, settlePeriod());

        // 3. Publish: readers that are behind read storage, and those at a feed's end share its tail.
        reader = new FeedReader(storage, meters);
        readAhead = new ReadAhead(reader, time);
        tails = new Tails(reader, readAhead, time, settings.feedPollInterval(), feedChanged);
        appender = new FeedAppender(storage.feeds(), tails, time, settings.maxPayloadBytes());
        latest = new LatestDeriver(storage, time, meters, () -> tails.changed(FeedName.LATEST));
        tokens = new Tokens(storage, time);

        // The host's own way in and out: events from its transactions, and consumers in its process.
        relay = storage.outbox().map(queue -> new OutboxRelay(queue, tails, time, hostCommitted));
        relay.ifPresent(task -> workers.add("outbox", task, hostCommitted, settings.feedPollInterval()));
        feedGauges = new FeedGauges(storage, reader, time);
        consumers = new Consumers(storage, settings, workers, reader, readAhead, tails, feedGauges);

        // 4. Remove: retention, compaction and erasure.
        housekeeper = new Housekeeper(storage, time, settings.readingRetention(), settings.compactionDelay());
        eraser = new Eraser(storage, time, () -> tails.forget(FeedName::isBuiltIn));
        addDuty(Duty.HOUSEKEEPING, "housekeep", housekeeper, new Signal(), Workers.IDLE_PERIOD);
        addDuty(Duty.HOUSEKEEPING, "erase", eraser, erasureBegun, Workers.IDLE_PERIOD);
        addDuty(Duty.HOUSEKEEPING, "latest", latest, storedForLatest, LATEST_IDLE_PERIOD);
        if (has(Role.FEEDS)) {
            workers.add("feeds", tails, feedChanged, settings.feedPollInterval());
            workers.add("tokens", tokens::confirmGrants);
        }

        sampler = new Sampler(time, meters, gauges, activity, receiver::pressure, this::problems);
        workers.add("sample", sampler);
    }

    private Receiver receiver(SourceList sources, long writerId) {
        var asked = new Signal(workers::expectStart);
        var queued = new Signal(workers::expectStart);
        var loader = new DeviceLoader(storage.registry(), meters, asked);
        var throttle = new Throttle(time, settings.random());
        var commits = new CommitQueue(time, settings.loadLimits(), queued, throttle::busy);
        var writer = new StagingWriter(commits, storage.staging(), time, gauges, meters, staged, writerId);
        if (has(Role.RECEIVE)) {
            workers.add("lookup", loader, asked, Workers.IDLE_PERIOD);
            workers.add("stage", writer, queued, Workers.IDLE_PERIOD);
        }
        if (has(Role.RECEIVE) && settings.leaseTerm() != null) {
            workers.add("erasures", new ErasureWatch(storage.registry(), activity));
        }
        var rules = new ReceiveRules(
                has(Role.RECEIVE),
                settings.unknownDevices(),
                settings.maxPayloadBytes(),
                settings.payloadHook() != null,
                settings.loadLimits());
        return new Receiver(
                rules, sources, time, storage.registry(), loader, commits, throttle, gauges, meters, activity);
    }

    /** Measures the gauges, keeps the consumers registered and leased, and drains an outbox that woke no one. */
    private int eachSecond() {
        gauges.step();
        if (!sourceReceiver.all().isEmpty()) {
            gauges.countBySource();
        }
        consumers.attend();
        feedGauges.measure();
        if (has(Role.SETTLE) && feedGauges.outbox().backlog() > 0) {
            relay.ifPresent(OutboxRelay::wake);
        }
        return 0;
    }

    private boolean hasSubscriptions() {
        return sourceReceiver.all().stream().anyMatch(source -> source.subscribe() != null);
    }

    /** Wakes all that follows the readings feed. */
    void readingsStored() {
        tails.changed(FeedName.READINGS);
        storedForLatest.raise();
        storedForBus.raise();
    }

    List<String> problems() {
        return Stream.concat(workers.problems().stream(), storage.problems().stream())
                .toList();
    }

    private void addDuty(Duty duty, String name, FencedTask task, Signal signal, Duration idlePeriod) {
        if (has(Role.SETTLE)) {
            workers.add(duty, name, task, signal, idlePeriod);
        }
    }

    /** What another node stages raises no signal here. */
    private Duration settlePeriod() {
        boolean alone = has(Role.RECEIVE) && settings.leaseTerm() == null;
        return alone ? Workers.IDLE_PERIOD : settings.feedPollInterval();
    }

    private boolean has(Role role) {
        return settings.roles().contains(role);
    }
}
