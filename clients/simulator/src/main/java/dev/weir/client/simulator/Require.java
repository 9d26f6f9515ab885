package dev.weir.client.simulator;

import java.time.Duration;

/** Checks of settings, with messages that name the setting. */
final class Require {
    private static final Duration LONGEST = Duration.ofDays(365);

    private Require() {}

    static int between(String what, int value, int least, int most) {
        if (value < least || value > most) {
            throw new IllegalArgumentException(what + " must be from " + least + " to " + most + ", not " + value);
        }
        return value;
    }

    static double share(String what, double value) {
        if (!(value >= 0 && value < 1)) {
            throw new IllegalArgumentException(
                    "the share of " + what + " must be at least 0 and below 1, not " + value);
        }
        return value;
    }

    static Duration period(String what, Duration value) {
        if (value.compareTo(LONGEST) > 0 || value.toMillis() < 1) {
            throw new IllegalArgumentException(what + " must be from 1 ms to a year, not " + value);
        }
        return value;
    }
}
