package dev.weir.bootstrap;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Stays at the tip of the readings feed, where a late commit could be skipped, and asks the nodes in turn. */
final class Follower implements AutoCloseable {
    private final List<Api> nodes;
    private final List<String> seen = new ArrayList<>();
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private String cursor = "";
    private int turn;

    Follower(List<Api> nodes) {
        this.nodes = nodes;
        thread.scheduleWithFixedDelay(this::readOn, 0, 20, TimeUnit.MILLISECONDS);
    }

    /** Returns what tells an entry from all others, should its position ever be given out twice. */
    static String nameOf(JsonNode entry) {
        return entry.required("id").asText() + "/" + entry.hashCode();
    }

    synchronized List<String> seen() {
        return List.copyOf(seen);
    }

    private void readOn() {
        try {
            JsonNode page = nodes.get(turn++ % nodes.size()).get("/feeds/readings?lastEventId=" + cursor);
            synchronized (this) {
                for (JsonNode entry : page) {
                    seen.add(nameOf(entry));
                    cursor = entry.required("id").asText();
                }
            }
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
}
