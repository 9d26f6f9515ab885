package dev.weir.domain.monitoring;

import dev.weir.domain.tally.Tally;

/**
 * Where all that was ever staged is, as storage has it. A settlement counts on both sides from its commit until its
 * release.
 *
 * @param backlogAgeMs how long the oldest staged message had waited
 */
public record Ledger(long backlog, long backlogAgeMs, Tally totals, long countedAtMs) {

    public long staged() {
        return backlog + totals.total();
    }
}
