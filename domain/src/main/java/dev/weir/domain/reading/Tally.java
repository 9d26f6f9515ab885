package dev.weir.domain.reading;

/**
 * Counts of settled messages by outcome. Each settled message counts in exactly one of these, so moving one leaves the
 * total unchanged.
 *
 * @param erased erased with their device or a period of its history, whether stored, quarantined or still staged
 * @param dropped dropped from quarantine by an operator
 */
public record Tally(long stored, long duplicates, long quarantined, long erased, long dropped) {

    public static final Tally ZERO = new Tally(0, 0, 0, 0, 0);

    public Tally plus(Tally other) {
        return new Tally(
                stored + other.stored,
                duplicates + other.duplicates,
                quarantined + other.quarantined,
                erased + other.erased,
                dropped + other.dropped);
    }

    public long total() {
        return stored + duplicates + quarantined + erased + dropped;
    }
}
