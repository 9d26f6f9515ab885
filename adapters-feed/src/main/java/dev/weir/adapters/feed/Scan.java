package dev.weir.adapters.feed;

import dev.weir.support.web.Call;
import dev.weir.support.web.Problem;
import java.time.Duration;
import java.util.concurrent.CancellationException;

/** The limits on work that reads a whole period before it can answer: it has a minute, and stops once no one waits. */
final class Scan {
    private static final Duration LIMIT = Duration.ofSeconds(60);

    private final Call call;
    private final Call.Timer timer;

    Scan(Call call) {
        this.call = call;
        timer = call.newTimer();
        timer.set(LIMIT, () -> {
            throw Problem.unavailable(
                    "the period was not read within " + LIMIT.toSeconds() + " s; ask for a shorter one");
        });
    }

    /** Any thread may call it. */
    void stopIfAbandoned() {
        if (call.hasEnded()) {
            throw new CancellationException();
        }
    }

    void finish() {
        timer.clear();
    }
}
