package dev.weir.bootstrap;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;

/** Marks a suite that {@code .ci/faults} runs, and {@code mvn verify} does not. */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Tag("faults")
// The number of rounds is open, and each wait within one has a limit.
@Timeout(value = 1, unit = TimeUnit.DAYS)
@interface RealFaults {}
