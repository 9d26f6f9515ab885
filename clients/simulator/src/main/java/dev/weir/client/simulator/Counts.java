package dev.weir.client.simulator;

import java.util.Map;
import java.util.Optional;

/**
 * What a fleet has done since it started, all taken at one moment.
 *
 * @param produced readings made
 * @param sent readings put on the wire, resends included
 * @param acknowledged distinct readings acknowledged
 * @param acknowledgements readings acknowledged, resends included
 * @param busy BUSY answers
 * @param paused acknowledgements that asked for a pause
 * @param errors failed connections, for the kinds that have occurred
 * @param lastError the device and cause of the latest of them
 * @param connected connections that are open and welcomed now
 */
public record Counts(
        long produced,
        long sent,
        long acknowledged,
        long acknowledgements,
        long busy,
        long paused,
        Map<ErrorKind, Long> errors,
        Optional<String> lastError,
        Faults faults,
        int connected) {

    /** How often each fault of a {@link BadNetwork} was injected. */
    public record Faults(long corruptFrames, long cutConnections, long lostAcknowledgements) {
        public long total() {
            return corruptFrames + cutConnections + lostAcknowledgements;
        }
    }

    public long totalErrors() {
        return errors.values().stream().mapToLong(Long::longValue).sum();
    }
}
