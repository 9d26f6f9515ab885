package dev.weir.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import dev.weir.client.simulator.Fleet;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URLConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A fleet sends nine tenths of the readings. One device sends the rest, and those are timed. */
@Command(
        name = "freshness",
        description = "From a device's acknowledgement to a waiting consumer, at 1,000 readings a second.")
final class FreshnessBenchmark implements Callable<Integer> {
    private static final int FLEET_RATE = 900;
    private static final int PROBE_RATE = 100;

    @Mixin
    Engines engines = new Engines();

    @Option(names = "--by", split = ",", description = "Default: long_poll,sse.")
    List<Following> ways = List.of(Following.values());

    @Option(names = "--warm-up", description = "Seconds. Default: 40.")
    int warmUpSeconds = 40;

    @Option(names = "--seconds", description = "Default: 15.")
    int seconds = 15;

    private int sequence;

    @Override
    public Integer call() throws Exception {
        for (Site.Engine engine : engines.chosen) {
            try (var site = new Site(engine);
                    var node = new Node(site, List.of());
                    var probe = new ProbeDevice(node);
                    Fleet fleet = node.fleet().devices(FLEET_RATE).start()) {
                for (Following way : ways) {
                    measure(node, probe, way, warmUpSeconds / ways.size());
                }
                for (Following way : ways) {
                    Waits waits = measure(node, probe, way, seconds);
                    Report.line(
                            "%s, %s: acknowledgement to consumer %s; due to acknowledgement %s",
                            engine, way, Report.spread(waits.toConsumerMs()), Report.spread(waits.toAcknowledgeMs()));
                    Report.target(
                            Report.percentile(waits.toConsumerMs(), 99) < 20, "to the consumer in under 20 ms at p99");
                }
                Report.require(fleet.counts().busy() == 0, fleet.counts());
                Report.line("    audit: %s", node.audit(fleet));
            }
        }
        return 0;
    }

    private Waits measure(Node node, ProbeDevice probe, Following way, int lengthSeconds) throws Exception {
        int readings = lengthSeconds * PROBE_RATE;
        Map<Integer, Long> seenNanos = new ConcurrentHashMap<>();
        FutureTask<Boolean> consumer = follow(
                node,
                way,
                FeedPages.messageIdsOf(ProbeDevice.ID, id -> seenNanos.put(Integer.valueOf(id), System.nanoTime())),
                () -> seenNanos.size() == readings);

        int first = sequence;
        long[] acknowledgedNanos = new long[readings];
        var toAcknowledgeMs = new ArrayList<Double>();
        long start = System.nanoTime();
        for (int i = 0; i < readings; i++) {
            long due = start + TimeUnit.SECONDS.toNanos(i) / PROBE_RATE;
            TimeUnit.NANOSECONDS.sleep(due - System.nanoTime());
            probe.send(sequence++);
            acknowledgedNanos[i] = System.nanoTime();
            toAcknowledgeMs.add((acknowledgedNanos[i] - due) / 1e6);
        }
        consumer.get(1, TimeUnit.MINUTES);
        var toConsumerMs = new ArrayList<Double>();
        for (int i = 0; i < readings; i++) {
            toConsumerMs.add((Objects.requireNonNull(seenNanos.get(first + i)) - acknowledgedNanos[i]) / 1e6);
        }
        return new Waits(toAcknowledgeMs, toConsumerMs);
    }

    private static FutureTask<Boolean> follow(
            Node node, Following way, FeedPages.EntryReader entry, BooleanSupplier done) throws IOException {
        String end = node.endOfReadings();
        return Background.start("consumer", () -> {
            if (way == Following.SSE) {
                stream(node.request(node.url().resolve(end)), entry, done);
            } else {
                var pages = new FeedPages(node, end + "&timeout=30000");
                while (!done.getAsBoolean()) {
                    pages.read(entry);
                }
            }
            return true;
        });
    }

    private static void stream(URLConnection request, FeedPages.EntryReader entry, BooleanSupplier done)
            throws IOException {
        request.setRequestProperty("Accept", "text/event-stream");
        try (var lines = new BufferedReader(new InputStreamReader(request.getInputStream(), UTF_8))) {
            while (!done.getAsBoolean()) {
                String line = Objects.requireNonNull(lines.readLine(), "the stream ended");
                if (line.startsWith("data:")) {
                    try (JsonParser json = FeedPages.JSON.createParser(line.substring("data:".length()))) {
                        json.nextToken();
                        entry.read(json);
                    }
                }
            }
        }
    }

    private record Waits(List<Double> toAcknowledgeMs, List<Double> toConsumerMs) {}
}
