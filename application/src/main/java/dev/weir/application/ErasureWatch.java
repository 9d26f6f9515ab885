package dev.weir.application;

import dev.weir.domain.activity.ActivityBook;
import dev.weir.domain.erasure.Erasures;
import java.time.Duration;

/** Takes devices that were erased through other nodes out of this node's activity. */
record ErasureWatch(Erasures erasures, ActivityBook activity) implements Task {

    /** Well within {@link Eraser#GRACE}, for which each marker stays. */
    static final Duration PERIOD = Duration.ofSeconds(30);

    @Override
    public int step() {
        erasures.pending()
                .forEach(erasure -> activity.forgetUnlessSeenAfter(erasure.device(), erasure.requestedAtMs()));
        return 0;
    }
}
