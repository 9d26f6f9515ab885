package dev.weir.bootstrap;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Stays at the tip of the readings feed, where a late commit could be skipped, and asks the nodes in turn. */
final class Follower implements AutoCloseable {
    private final List<Api> nodes;
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private volatile Trail trail = Trail.START;
    private int turn;

    Follower(List<Api> nodes) {
        this.nodes = nodes;
        thread.scheduleWithFixedDelay(this::readOn, 0, 20, TimeUnit.MILLISECONDS);
    }

    Trail trail() {
        return trail;
    }

    private void readOn() {
        try {
            trail = trail.readOn(nodes.get(turn++ % nodes.size()));
        } catch (IOException | AssertionError down) {
            // The next node is asked for the same page.
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }

    /** What a reader has seen. A long run has millions of entries, so only a hash is kept of them and their order. */
    record Trail(String cursor, long entries, long hash) {
        static final Trail START = new Trail("", 0, 0);

        Trail readOn(Api node) throws Exception {
            Trail trail = this;
            for (JsonNode entry : node.get("/feeds/readings?lastEventId=" + cursor)) {
                trail = new Trail(entry.required("id").asText(), trail.entries + 1, 31 * trail.hash + entry.hashCode());
            }
            return trail;
        }
    }
}
