package dev.weir.client.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Makes a fleet's devices known to a server before they start. */
public final class FleetRegistration {
    private static final int AT_ONCE = 8;

    private FleetRegistration() {}

    /**
     * Registers and enables each device that the builder describes, with its secret if it has one.
     *
     * @throws IOException at the first request that fails
     */
    public static void register(AdminApi api, FleetBuilder fleet) throws IOException, InterruptedException {
        Roster roster = fleet.roster();
        ObjectNode settings = AdminApi.JSON.createObjectNode().put("enabled", true);
        if (!roster.secret().isEmpty()) {
            settings.put("secret", roster.secret());
        }
        byte[] body = AdminApi.JSON.writeValueAsBytes(settings);
        AtomicInteger next = new AtomicInteger();
        inParallel(() -> {
            for (int device = next.getAndIncrement(); device < roster.size(); device = next.getAndIncrement()) {
                api.put(
                        "/devices/"
                                + URLEncoder.encode(roster.id(device), UTF_8).replace("+", "%20"),
                        body);
            }
            return true;
        });
    }

    private static void inParallel(Callable<Boolean> worker) throws IOException, InterruptedException {
        ExecutorService pool = Executors.newFixedThreadPool(AT_ONCE);
        try {
            CompletionService<Boolean> finished = new ExecutorCompletionService<>(pool);
            List<Future<Boolean>> workers = Stream.generate(() -> finished.submit(worker))
                    .limit(AT_ONCE)
                    .toList();
            for (int i = 0; i < workers.size(); i++) {
                finished.take().get();
            }
        } catch (ExecutionException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            throw new IOException(cause.getMessage(), cause);
        } finally {
            pool.shutdownNow();
        }
    }
}
