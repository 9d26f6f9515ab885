package dev.weir.domain.internal;

/** The check of a builder's numbers. */
public final class Ranges {
    private Ranges() {}

    /** Returns the value, or throws an {@link IllegalArgumentException} that names the setting and its range. */
    public static long within(String name, long value, long least, long most) {
        if (value < least || value > most) {
            String range = most == Long.MAX_VALUE ? "at least " + least : "from " + least + " to " + most;
            throw new IllegalArgumentException(name + " is " + value + "; it must be " + range);
        }
        return value;
    }
}
