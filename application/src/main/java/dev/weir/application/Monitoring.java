package dev.weir.application;

import dev.weir.application.feeds.FeedGauges;
import dev.weir.application.monitor.Sampler;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.feed.ConsumerStatus;
import dev.weir.domain.feed.OutboxStatus;
import dev.weir.domain.monitoring.Activity;
import dev.weir.domain.monitoring.ActivityTracker;
import dev.weir.domain.monitoring.Overview;
import dev.weir.domain.monitoring.Ranking;
import dev.weir.domain.monitoring.Refusal;
import dev.weir.domain.monitoring.Standings;
import dev.weir.domain.reading.PageLimit;
import dev.weir.domain.time.TimeSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.IntSupplier;
import java.util.stream.Stream;

/** What this node has measured since it started. It answers from memory, so also while storage hangs. */
public final class Monitoring {

    /** Past this many, the devices that have been quiet longest are evicted. */
    public static final int MAX_WATCHED_DEVICES = 110_000;

    private final Map<String, IntSupplier> connections = new ConcurrentSkipListMap<>();
    private final Map<String, String> warnings = new ConcurrentSkipListMap<>();
    private final Sampler sampler;
    private final ActivityTracker activity;
    private final FeedGauges feeds;
    private final Consumers consumers;
    private final TimeSource time;

    Monitoring(Sampler sampler, ActivityTracker activity, FeedGauges feeds, Consumers consumers, TimeSource time) {
        this.consumers = consumers;
        this.feeds = feeds;
        this.sampler = sampler;
        this.activity = activity;
        this.time = time;
    }

    /** Returns the last five minutes, up to a second ago. */
    public Overview overview() {
        return sampler.overview();
    }

    /** Returns nothing unless the device has sent this node a message. */
    public Optional<Activity> activity(DeviceId device) {
        return activity.of(device, time.wallMs());
    }

    /** Returns the first 1 to 1,000 devices of the ranking. It looks at each watched device. */
    public Standings rank(Ranking ranking, int limit) {
        return activity.rank(ranking, PageLimit.of(limit).items(), time.wallMs());
    }

    /** Returns the last 1,000 devices that were refused, the latest first. */
    public List<Refusal> refusals() {
        return activity.refusals();
    }

    /** Returns the store's outbox as it was up to a second ago. */
    public OutboxStatus outbox() {
        return feeds.outbox();
    }

    /** Returns the store's consumers as they were up to a second ago. */
    public List<ConsumerStatus> consumers() {
        return feeds.consumers();
    }

    public int watchedDevices() {
        return activity.size();
    }

    /** Tells the status how to count a transport's open connections. The count must not block. */
    public void countConnections(String transport, IntSupplier count) {
        connections.put(transport, count);
    }

    /** Returns the open connections of each transport that is counted, in the order of their names. */
    public Map<String, Integer> connections() {
        var open = new TreeMap<String, Integer>();
        connections.forEach((transport, count) -> open.put(transport, count.getAsInt()));
        return open;
    }

    /**
     * Shows in the status a fault that leaves the node healthy, in place of the subject's last. It must hold no secret.
     */
    public void warn(String subject, String warning) {
        warnings.put(subject, warning);
    }

    public void clearWarning(String subject) {
        warnings.remove(subject);
    }

    public List<String> warnings() {
        Stream<String> stranded = outbox().missingFeeds().stream()
                .map(feed ->
                        "events wait in the outbox for the feed " + feed + "; create it again, of the kind that it had")
                .sorted();
        return Stream.of(warnings.values().stream(), stranded, consumers.warnings().stream())
                .flatMap(lines -> lines)
                .toList();
    }
}
