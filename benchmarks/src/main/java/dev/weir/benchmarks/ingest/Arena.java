package dev.weir.benchmarks.ingest;

import dev.weir.benchmarks.Site;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** What the scenarios on one store share: a warm server, and the figures that are known already. */
final class Arena implements AutoCloseable {
    final Site.Engine engine;
    final Options options;
    final Results results;
    final Rounds rounds;

    private @Nullable WeirServer weir;

    Arena(Site.Engine engine, Options options, Results results) {
        this.engine = engine;
        this.options = options;
        this.results = results;
        this.rounds = new Rounds(options);
    }

    WeirServer weir() throws Exception {
        if (weir == null) {
            weir = new WeirServer(new Site(engine), options);
            weir.warmUp();
        }
        return weir;
    }

    String label(String what) {
        return label(engine, what);
    }

    private static String label(Site.Engine store, String what) {
        return "Weir on " + store.title() + ", " + what;
    }

    /** Takes a figure of Weir's, with a value from each round. */
    Figure inRounds(String what, String unit, Callable<Double> round) throws Exception {
        String label = label(what);
        return results.once(label, () -> rounds.repeat(label, unit, round));
    }

    /** Returns how many readings Weir stores a second on the usual workload. */
    Figure sustained() throws Exception {
        String label = label("stored");
        return results.once(label, () -> weir().sustain(label, weir().fleet()));
    }

    /** Returns how far the latest feed is behind under the load of {@link #sustained}. */
    Figure latestDelay() throws Exception {
        String label = label("the latest feed's delay");
        return results.once(label, () -> weir().latestDelay(label));
    }

    /** Returns {@link #sustained} of another store, if this run has measured it. */
    Optional<Figure> sustainedOn(Site.Engine other) {
        return results.known(label(other, "stored"));
    }

    Figure peer(String label, Callable<Peer> start) throws Exception {
        return results.once(label, () -> {
            try (Peer peer = start.call()) {
                rounds.run(peer, options.leadInSeconds);
                Figure rate = rounds.rate(label, peer);
                peer.stopAndAudit();
                return rate;
            }
        });
    }

    @Override
    public void close() throws IOException {
        if (weir != null) {
            weir.close();
        }
    }
}
