package dev.weir.application;

import dev.weir.domain.time.TimeSource;
import java.security.SecureRandom;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadFactory;
import java.util.random.RandomGenerator;

/** The one place where the core touches the system's clock, threads and randomness. The builder can replace each. */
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

    private SystemDefaults() {}

    static RandomGenerator random() {
        return new SplittableRandom(new SecureRandom().nextLong());
    }
}
