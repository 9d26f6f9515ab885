package dev.weir.client.simulator;

import java.util.Collections;
import java.util.EnumMap;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The running totals behind {@link Counts}. */
final class Scoreboard {
    long produced;
    long sent;
    long acknowledged;
    long acknowledgements;
    long busy;
    long paused;
    long corruptFrames;
    long cutConnections;
    long lostAcknowledgements;
    int connected;
    Latency latency = new Latency();

    private final EnumMap<ErrorKind, Long> errors = new EnumMap<>(ErrorKind.class);
    private @Nullable String lastError;

    void countError(ErrorKind kind, String text) {
        errors.merge(kind, 1L, Long::sum);
        lastError = text;
    }

    Counts counts() {
        return new Counts(
                produced,
                sent,
                acknowledged,
                acknowledgements,
                busy,
                paused,
                Collections.unmodifiableMap(new EnumMap<>(errors)),
                Optional.ofNullable(lastError),
                new Counts.Faults(corruptFrames, cutConnections, lostAcknowledgements),
                connected);
    }
}
