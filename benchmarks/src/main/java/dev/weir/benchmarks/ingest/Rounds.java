package dev.weir.benchmarks.ingest;

import dev.weir.benchmarks.Report;
import java.util.ArrayList;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/** Times work in rounds, and prints each as it ends. */
final class Rounds {
    static final long POLL_MS = 100;
    private static final int STALL_SECONDS = 120;

    private final Options options;

    Rounds(Options options) {
        this.options = options;
    }

    /** Takes a value from each round. */
    Figure repeat(String label, String unit, Callable<Double> round) throws Exception {
        var values = new ArrayList<Double>();
        for (int number = 1; number <= options.rounds; number++) {
            values.add(round.call());
        }
        return new Figure(label, unit, values).print();
    }

    Figure rate(String label, Progress work) throws Exception {
        return repeat(label, Figure.PER_SECOND, () -> perSecond(work));
    }

    /** Begins and ends just after a step, since a count that rises by 20,000 at a commit is otherwise too coarse. */
    double perSecond(Progress work) throws Exception {
        long first = afterStep(work);
        long start = System.nanoTime();
        var cpu = new CpuUse();
        run(work, options.seconds);
        double rate = (afterStep(work) - first) / Report.secondsSince(start);
        Report.line("    %,.0f/s; %s", rate, cpu);
        return rate;
    }

    void run(Progress work, int seconds) throws Exception {
        long start = System.nanoTime();
        while (Report.secondsSince(start) < seconds) {
            work.done();
            TimeUnit.MILLISECONDS.sleep(POLL_MS);
        }
    }

    /** Waits until so much is done, and returns how much is. */
    static long await(Progress work, long wanted) throws Exception {
        long done = work.done();
        long movedNanos = System.nanoTime();
        while (done < wanted) {
            TimeUnit.MILLISECONDS.sleep(POLL_MS);
            long before = done;
            done = work.done();
            movedNanos = done > before ? System.nanoTime() : movedNanos;
            Report.require(Report.secondsSince(movedNanos) < STALL_SECONDS, "stalled at " + done + " of " + wanted);
        }
        return done;
    }

    private static long afterStep(Progress work) throws Exception {
        return await(work, work.done() + 1);
    }
}
