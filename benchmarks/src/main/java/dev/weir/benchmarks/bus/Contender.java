package dev.weir.benchmarks.bus;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** A server, the load that suits it, and what it has done so far. */
final class Contender {
    /** Each round connects anew, and fills the queues before it counts. */
    private static final int LEAD_IN_SECONDS = 1;

    private final Server server;
    private final Load load;
    private final double idleMib;
    private final List<Round> rounds = new ArrayList<>();
    private double doneSinceStart;

    Contender(Server server, Load load) throws IOException {
        this.server = server;
        this.load = load;
        idleMib = server.peakResidentMib();
    }

    String name() {
        return server.name();
    }

    void warmUp(int seconds) throws IOException, InterruptedException {
        run(0, seconds);
    }

    void playRound(int seconds) throws IOException, InterruptedException {
        rounds.add(run(LEAD_IN_SECONDS, seconds));
    }

    Spread spreadOf(ToDoubleFunction<Round> figure) {
        return Spread.of(rounds.stream().mapToDouble(figure));
    }

    void report() throws IOException {
        System.out.println("  " + name());
        line("a second", spreadOf(Round::perSecond).text(0));
        line("lost", whole(rounds.stream().mapToDouble(Round::lost).sum()));
        if (rounds.get(0).figures().containsKey("p99")) {
            for (String figure : List.of("p50", "p99", "max")) {
                line(
                        "latency " + figure + ", ms",
                        spreadOf(round -> round.figure(figure)).text(2));
            }
        }
        line("CPU for each, ns", spreadOf(Round::cpuNanosEach).text(0));
        line("  with start and warm-up", whole((double) server.cpuTime().toNanos() / doneSinceStart));
        line("resident, MiB", whole(idleMib) + " at the start, " + whole(server.peakResidentMib()) + " at most");
        server.complaints().forEach(complaint -> line("it logged", complaint));
    }

    private Round run(int leadInSeconds, int seconds) throws IOException, InterruptedException {
        Round round = load.with(leadInSeconds, seconds).runAgainst(server);
        doneSinceStart += round.figure("leadIn") + round.figure("done");
        return round;
    }

    private static void line(String label, String value) {
        System.out.printf(Locale.ROOT, "    %-26s %s%n", label, value);
    }

    private static String whole(double value) {
        return String.format(Locale.ROOT, "%,.0f", value);
    }
}
