package dev.weir.domain.housekeeping;

import org.jspecify.annotations.Nullable;

/** As much of an entry as housekeeping needs to know. */
public record Stamp(
        long position, long appendedAtMs, @Nullable String subject) {}
