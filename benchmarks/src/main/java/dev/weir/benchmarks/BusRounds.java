package dev.weir.benchmarks;

import dev.weir.benchmarks.BusServer.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine.Option;

/** Runs Weir and a peer by turns, each in a new process each time, and compares their medians. */
final class BusRounds {
    @Option(names = "--rounds", description = "Default: 3.")
    int rounds = 3;

    @Option(names = "--warm-up", description = "Seconds. Default: 20.")
    int warmUpSeconds = 20;

    @Option(names = "--seconds", description = "Default: 10.")
    int seconds = 10;

    void compare(Callable<Run> weir, String peerName, Callable<Run> peer) throws Exception {
        var ours = new ArrayList<Run>();
        var theirs = new ArrayList<Run>();
        for (int round = 0; round < rounds; round++) {
            ours.add(weir.call());
            ours.get(round).report("Weir");
            theirs.add(peer.call());
            theirs.get(round).report(peerName);
        }
        Report.line(
                "medians: Weir has %.2f x the rate of %s, at %.2f x its CPU time each",
                median(ours, Run::perSecond) / median(theirs, Run::perSecond),
                peerName,
                median(ours, Run::cpuNanosEach) / median(theirs, Run::cpuNanosEach));
    }

    private static double median(List<Run> runs, Function<Run, Double> figure) {
        return Report.median(runs.stream().map(figure).toList());
    }
}
