package dev.weir.support.web;

import java.time.Duration;

/** Checks for the builders' values. */
public final class Setting {
    private Setting() {}

    public static Duration timeout(String name, Duration value) {
        if (value.compareTo(Duration.ofMillis(1)) < 0 || value.compareTo(Duration.ofDays(1)) > 0) {
            throw new IllegalArgumentException(name + " is " + value + "; it must be from a millisecond to a day");
        }
        return value;
    }
}
