package dev.weir.client.simulator;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Checks that a server stored each of a fleet's readings once and unchanged. {@link #begin} it before the fleet starts,
 * and {@link #check} it afterwards.
 */
public final class FeedAudit {
    private static final String FEED = "/feeds/readings?lastEventId=";
    private static final Pattern NEXT = Pattern.compile("<[^>]*[?&]lastEventId=([^&>]*)[^>]*>\\s*;\\s*rel=\"next\"");
    private static final long POLL_MS = 50;

    private final AdminApi api;
    private final String cursor;

    private FeedAudit(AdminApi api, String cursor) {
        this.api = api;
        this.cursor = cursor;
    }

    /** Notes where the readings feed ends now. What is staged at this moment will fall within the audit. */
    public static FeedAudit begin(AdminApi api) throws IOException, InterruptedException {
        return new FeedAudit(api, nextCursor(api.get(FEED + "now")));
    }

    /** Audits the whole readings feed. */
    public static FeedAudit fromStart(AdminApi api) {
        return new FeedAudit(api, "");
    }

    /**
     * Stops the fleet's production, waits until the server has no backlog, and reads the feed to its end. Only
     * acknowledged readings can count as lost, so {@linkplain Fleet#awaitDrained drain} the fleet first to cover all.
     *
     * @param settleTimeout how long the server may take to be up and have no backlog
     * @throws IOException if that time runs out, or the feed cannot be read
     */
    public AuditReport check(Fleet fleet, Duration settleTimeout) throws IOException, InterruptedException {
        fleet.stopProducing();
        return check(List.of(fleet.comparison()), settleTimeout);
    }

    /** Checks two fleets in one pass over the feed, and reports on them together. */
    public AuditReport check(Fleet fleet, MqttFleet mqttFleet, Duration settleTimeout)
            throws IOException, InterruptedException {
        fleet.stopProducing();
        mqttFleet.stopProducing();
        return check(List.of(fleet.comparison(), mqttFleet.comparison()), settleTimeout);
    }

    /** The comparisons are made first, so all that they call acknowledged was staged before the backlog was seen empty. */
    private AuditReport check(List<Comparison> comparisons, Duration settleTimeout)
            throws IOException, InterruptedException {
        awaitSettled(settleTimeout);
        HttpResponse<byte[]> page = api.get(FEED + cursor);
        while (FeedEntry.readPage(page.body(), entry -> comparisons.forEach(each -> each.add(entry))) > 0) {
            page = api.get(FEED + nextCursor(page));
        }
        return comparisons.stream()
                .map(Comparison::finish)
                .reduce(AuditReport::plus)
                .orElseThrow();
    }

    private void awaitSettled(Duration timeout) throws IOException, InterruptedException {
        long startNanos = System.nanoTime();
        for (Optional<String> obstacle = obstacle(); obstacle.isPresent(); obstacle = obstacle()) {
            if (Duration.ofNanos(System.nanoTime() - startNanos).compareTo(timeout) >= 0) {
                throw new IOException(
                        "the server has not settled after " + timeout.toMillis() + " ms: " + obstacle.get());
            }
            Thread.sleep(POLL_MS);
        }
    }

    private Optional<String> obstacle() throws InterruptedException {
        try {
            JsonNode backlog = AdminApi.JSON.readTree(api.get("/status").body()).path("backlog");
            if (!backlog.isNumber()) {
                return Optional.of("its status names no backlog");
            }
            return backlog.asLong() == 0 ? Optional.empty() : Optional.of("its backlog is " + backlog);
        } catch (IOException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    private static String nextCursor(HttpResponse<?> page) throws IOException {
        Matcher link = NEXT.matcher(String.join(",", page.headers().allValues("Link")));
        if (!link.find()) {
            throw new IOException(page.uri() + " has no link to the next page");
        }
        return link.group(1);
    }
}
