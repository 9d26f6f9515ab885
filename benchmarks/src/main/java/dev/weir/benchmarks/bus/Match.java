package dev.weir.benchmarks.bus;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** Warms two servers up, then loads them by turns, so that a change in the machine's speed falls on both. */
record Match(int warmUpSeconds, int rounds, int seconds) {
    void play(String title, Contender weir, Contender peer) throws IOException, InterruptedException {
        System.out.printf(
                Locale.ROOT, "%s%n  %d s of warm-up, then %d x %d s each%n", title, warmUpSeconds, rounds, seconds);
        List<Contender> both = List.of(weir, peer);
        for (Contender contender : both) {
            contender.warmUp(warmUpSeconds);
        }
        for (int round = 0; round < rounds; round++) {
            for (Contender contender : both) {
                contender.playRound(seconds);
            }
        }
        for (Contender contender : both) {
            contender.report();
        }
        System.out.printf(
                Locale.ROOT,
                "  Weir / %s: %.2f x the rate, %.2f x the CPU time for each%n%n",
                peer.name(),
                ratio(weir, peer, Round::perSecond),
                ratio(weir, peer, Round::cpuNanosEach));
    }

    private static double ratio(Contender weir, Contender peer, ToDoubleFunction<Round> figure) {
        return weir.spreadOf(figure).median() / peer.spreadOf(figure).median();
    }
}
