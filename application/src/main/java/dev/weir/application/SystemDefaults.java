package dev.weir.application;

import dev.weir.domain.time.TimeSource;
import java.security.SecureRandom;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.random.RandomGenerator;

/** The one place where the core touches the system's clock, threads and randomness. */
final class SystemDefaults {

    static final TimeSource TIME = new TimeSource() {
        @Override
        public long wallMs() {
            return System.currentTimeMillis();
        }

        @Override
        public long monotonicNanos() {
            return System.nanoTime();
        }
    };

    static final ThreadFactory THREADS = Thread::new;

    /** Runs a task once a host has had the time to start Weir or to step it. */
    static final Executor AFTER_GRACE = CompletableFuture.delayedExecutor(2, TimeUnit.SECONDS, Runnable::run);

    private SystemDefaults() {}

    static RandomGenerator random() {
        return new SplittableRandom(new SecureRandom().nextLong());
    }
}
