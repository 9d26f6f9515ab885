package dev.weir.adapters.cli.files;

import dev.weir.domain.internal.Text;
import dev.weir.domain.message.DeviceTime;
import dev.weir.support.formats.TimeFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Where a row has its time, and how that is read. */
public final class TimeColumns {
    private static final Names USUAL = Names.of(Field.DEVICETIME.column(), "time", "timestamp");
    private static final Pattern TIME_OF_DAY = Pattern.compile("(?i)\\d\\d?:\\d\\d(:\\d\\d([.,]\\d+)?)?(\\h?[AP]M)?");
    private static final Pattern CLOCK_OR_INTERVAL =
            Pattern.compile(TIME_OF_DAY + "(\\h?[-–]\\h?" + TIME_OF_DAY + ")?");
    private static final Pattern DATE = Pattern.compile("\\d{1,4}[-./]\\w{1,3}[-./]\\d{1,4}");

    private final Names whole;
    private final List<String> parts;
    private final TimeFormat format;
    private final @Nullable String exchanged;
    private final boolean ordersRepeatedHour;

    /**
     * Takes what the flags say.
     *
     * @param names of one column, or of several with commas between them; null for the usual ones
     * @param ordersRepeatedHour whether the order of rows may decide a time that clocks showed twice
     */
    public TimeColumns(@Nullable String names, TimeFormat format, boolean ordersRepeatedHour) {
        this.whole = names == null ? USUAL : Names.of(names);
        this.parts = names == null ? List.of() : List.of(names.split(","));
        this.format = format;
        this.exchanged = format.withDayAndMonthExchanged();
        this.ordersRepeatedHour = ordersRepeatedHour;
    }

    Names names() {
        return whole;
    }

    List<Names> parts() {
        return parts.stream().map(Names::of).toList();
    }

    /** Returns the columns that were asked for. A name with a comma in it is one column, if the header has it. */
    List<String> required(Row header) {
        return header.take(whole).isPresent() ? List.of() : parts;
    }

    /** Tells whether the first twelve days of a month would fit a format that has day and month the wrong way round. */
    public boolean mayConfuseDayAndMonth() {
        return exchanged != null;
    }

    /** Removes the time from the row. Several cells are joined by spaces. */
    Optional<Cell> take(Row row, Names textColumns) {
        if (parts.size() > 1 && !row.has(whole)) {
            String joined = parts.stream()
                    .map(part -> row.take(Names.of(part)).map(Cell::text).orElse(""))
                    .collect(Collectors.joining(" "));
            return Optional.of(new Cell(String.join(",", parts), joined.strip(), null))
                    .filter(cell -> !cell.meansNothing());
        }
        Optional<Cell> time = row.take(whole).filter(cell -> !cell.meansNothing());
        if (time.isPresent() && DATE.matcher(time.get().text()).matches()) {
            row.rest().stream()
                    .filter(cell -> CLOCK_OR_INTERVAL.matcher(cell.text()).matches() && !textColumns.has(cell.column()))
                    .findFirst()
                    .ifPresent(clock -> {
                        throw clock.isNot("if that is the time of day, give --time-column "
                                + Text.quote(time.get().column() + "," + clock.column())
                                + "; if not, name the column in --text-columns");
                    });
        }
        return time;
    }

    /** Returns the moment that the cell means, or both if clocks showed it twice and the order of rows is to decide. */
    List<DeviceTime> moments(Cell cell) throws DayAndMonthException {
        List<DeviceTime> moments;
        try {
            moments = format.moments(cell.column(), cell.text());
        } catch (IllegalArgumentException e) {
            if (exchanged != null
                    && !format.fitsPattern(cell.text())
                    && new TimeFormat(exchanged, null, "").fitsPattern(cell.text())) {
                throw new DayAndMonthException(cell.column() + " is " + Text.quote(cell.text())
                        + ": day and month are the other way round, as in --time-format " + Text.quote(exchanged));
            }
            throw TIME_OF_DAY.matcher(cell.text()).matches()
                    ? cell.isNot("that has no date; name both columns, as in --time-column DATE,TIME")
                    : e;
        }
        if (moments.size() > 1 && !ordersRepeatedHour) {
            throw cell.isNot("clocks showed that time twice; if the rows are in order, add --repeated-hour order");
        }
        return moments;
    }

    DeviceTime read(Cell cell) {
        return format.read(cell.column(), cell.text());
    }

    boolean ordersRepeatedHour() {
        return ordersRepeatedHour;
    }
}
