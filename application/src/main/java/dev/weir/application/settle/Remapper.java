package dev.weir.application.settle;

import dev.weir.application.receive.Backfill;
import dev.weir.application.receive.SourceReceiver;
import dev.weir.domain.message.Arrival;
import dev.weir.domain.reading.Quarantine;
import dev.weir.domain.reading.QuarantineReason;
import dev.weir.domain.reading.Tally;
import dev.weir.domain.storage.Storage;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Releases records that their source could not map. Each is mapped again and staged, and then dropped from quarantine, so
 * one that still cannot be mapped comes back with today's cause. A crash in between makes only duplicates.
 */
public final class Remapper {
    private final Storage storage;
    private final SourceReceiver sources;
    private final Backfill backfill;
    private final Settler settler;

    public Remapper(Storage storage, SourceReceiver sources, Backfill backfill, Settler settler) {
        this.storage = storage;
        this.sources = sources;
        this.backfill = backfill;
        this.settler = settler;
    }

    /** Returns how many readings were stored or were duplicates meanwhile, of the sources that these records are from. */
    public Tally release(Quarantine.Selection selection) {
        var unmapped = new Quarantine.Selection(selection.device(), QuarantineReason.UNMAPPED, selection.lastNumber());
        Tally total = Tally.ZERO;
        for (List<Quarantine.Item> page : new QuarantinePages(storage.quarantine(), unmapped)) {
            total = total.plus(release(page));
        }
        return total;
    }

    private Tally release(List<Quarantine.Item> items) {
        List<Arrival> records =
                items.stream().map(item -> item.quarantined().arrival()).toList();
        Set<String> names = records.stream().map(Arrival::source).collect(Collectors.toSet());
        Tally before = totalsOf(names);
        backfill.stage(records.stream()
                .flatMap(record -> sources.mapAgain(record).stream())
                .toList());
        var done = new Quarantine.Selection(
                records.get(0).device(),
                QuarantineReason.UNMAPPED,
                items.get(items.size() - 1).number());
        int dropped;
        do {
            dropped = storage.quarantine().drop(done);
        } while (dropped > 0);
        settler.drain();
        Tally after = totalsOf(names);
        long left = after.quarantined() - before.quarantined();
        return new Tally(
                after.stored() - before.stored(),
                after.duplicates() - before.duplicates(),
                Math.min(0, left - items.size()),
                0,
                0);
    }

    private Tally totalsOf(Set<String> names) {
        return storage.deduplication().totalsBySource().entrySet().stream()
                .filter(source -> names.contains(source.getKey()))
                .map(Map.Entry::getValue)
                .reduce(Tally.ZERO, Tally::plus);
    }
}
