package dev.weir.benchmarks;

import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "bus-latency",
        description = "The proxy's loss and latency at a fixed rate, under a light load generator.")
final class BusLatencyBenchmark implements Callable<Integer> {
    @Option(names = "--rate", description = "Messages a second. Default: 1000000.")
    long rate = 1_000_000;

    @Option(names = "--warm-up", description = "Seconds at that rate before latency counts. Default: 5.")
    int warmUpSeconds = 5;

    @Option(names = "--seconds", description = "Default: 30.")
    int seconds = 30;

    @Override
    public Integer call() throws Exception {
        try (var programs = new CPrograms();
                BusServer weir = BusServer.weir()) {
            Report.line("Weir has started, with %.0f MiB resident", weir.peakResidentMib());
            BusServer.Run run = weir.under(
                    programs.build("paced"),
                    weir.address("publish"),
                    weir.address("subscribe"),
                    rate,
                    warmUpSeconds,
                    seconds);
            run.report("Weir");
            Report.line(
                    "p50 %.2f ms, p99 %.2f ms, longest %.2f ms; %,.0f lost in the warm-up",
                    run.figure("p50"), run.figure("p99"), run.figure("max"), run.figure("warmUpLost"));
        }
        return 0;
    }
}
