package dev.weir.application.settle;

import dev.weir.domain.reading.PageLimit;
import dev.weir.domain.reading.Quarantine;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** The selected messages, oldest first. Each page is read when it is asked for, and none is empty. */
record QuarantinePages(Quarantine quarantine, Quarantine.Selection selection)
        implements Iterable<List<Quarantine.Item>> {
    @Override
    public Iterator<List<Quarantine.Item>> iterator() {
        return Stream.iterate(
                        after(0),
                        page -> !page.isEmpty() && page.get(0).number() <= selection.lastNumber(),
                        page -> after(page.get(page.size() - 1).number()))
                .map(page -> page.stream().filter(selection::includes).toList())
                .filter(page -> !page.isEmpty())
                .iterator();
    }

    private List<Quarantine.Item> after(long number) {
        return quarantine.read(selection.device(), number, PageLimit.FULL);
    }
}
