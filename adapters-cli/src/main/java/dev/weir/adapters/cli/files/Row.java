package dev.weir.adapters.cli.files;

import java.util.Collection;
import java.util.Map;
import java.util.Optional;

/** The cells of one row that have not been taken yet. */
final class Row {
    private final Map<String, Cell> cells;

    /** Takes the cells in their order, by {@link Names#key}. */
    Row(Map<String, Cell> cells) {
        this.cells = cells;
    }

    boolean has(Names names) {
        return keyOf(names).isPresent();
    }

    /** Returns the cell of the first of these columns that the row has, unless that is empty. */
    Optional<Cell> peek(Names names) {
        return keyOf(names).map(cells::get).filter(cell -> !cell.text().isEmpty());
    }

    /** As {@link #peek}, and removes that column. */
    Optional<Cell> take(Names names) {
        return keyOf(names).map(cells::remove).filter(cell -> !cell.text().isEmpty());
    }

    private Optional<String> keyOf(Names names) {
        for (String key : names.keys()) {
            if (cells.containsKey(key)) {
                return Optional.of(key);
            }
        }
        return Optional.empty();
    }

    /** Returns the column's cell even if it is empty, since JSON tells "" from null. */
    Optional<Cell> takeAsWritten(String column) {
        return Optional.ofNullable(cells.remove(Names.key(column)));
    }

    Collection<Cell> rest() {
        return cells.values();
    }
}
