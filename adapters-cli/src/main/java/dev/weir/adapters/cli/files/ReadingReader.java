package dev.weir.adapters.cli.files;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.message.Arrival;
import dev.weir.domain.message.Attributes;
import dev.weir.domain.message.DeviceTime;
import dev.weir.domain.message.IdentityKind;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns the rows of an export, or of another system's history, into readings. */
public final class ReadingReader {
    private static final Names RECEIVED = Names.of(Field.RECEIVEDTIME.column());
    private static final Names ATTRIBUTES = Names.of(Field.ATTRIBUTES.column());
    private static final Names IDENTITY = Names.of(Field.IDENTITY.column());
    private static final Pattern NUMERIC = Pattern.compile("[-+]?\\d|.*\\d:\\d\\d|.*\\d{4}");
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\d]");

    private final Rows rows;
    private final Columns columns;
    private final Payloads payloads;
    private final RepeatedHour repeatedHour = new RepeatedHour();

    /** Fails at once if the header lacks a time column that was asked for. */
    public ReadingReader(Rows rows, Columns columns) throws IOException {
        this.rows = rows;
        this.columns = columns;
        this.payloads = new Payloads(columns);
        Row header = rows.header();
        if (header != null) {
            rows.requireColumns(columns.time().required(header));
        }
    }

    /**
     * Reads one row, and returns false at the end of the file.
     *
     * @param nowMs the time of receipt, unless the row has one
     * @throws IOException if the rest of the file cannot be read
     */
    public boolean readRow(long nowMs, ReadingSink sink) throws IOException {
        try {
            Row row = rows.next();
            if (row == null) {
                repeatedHour.finish(sink);
                return false;
            }
            if (rows.isJustBelowHeader() && holdsUnits(row)) {
                sink.passOver(rows.line(), "passed over, since it holds units and no reading");
            } else {
                read(row, nowMs, sink);
            }
        } catch (IllegalArgumentException e) {
            sink.reject(rows.line(), String.valueOf(e.getMessage()));
        } catch (DayAndMonthException e) {
            throw new DayAndMonthException(rows.where() + e.getMessage());
        }
        return true;
    }

    /** Loggers put units under the header: a row with no device, no message id, and nothing like a number or a time. */
    private boolean holdsUnits(Row row) {
        boolean hasDevice = columns.device() instanceof DeviceColumns.Named named
                && row.peek(named.names())
                        .filter(cell -> WORD.matcher(cell.text()).lookingAt())
                        .isPresent();
        return !hasDevice
                && row.peek(columns.messageId()).isEmpty()
                && row.rest().stream()
                        .noneMatch(cell -> NUMERIC.matcher(cell.text()).lookingAt());
    }

    private void read(Row row, long nowMs, ReadingSink sink) throws IOException {
        Optional<Cell> identity = row.take(IDENTITY);
        DeviceId device = takeDevice(row, identity.isPresent());
        Optional<Cell> time = columns.time().take(row, columns.text());
        List<DeviceTime> moments = time.isEmpty() ? List.of() : columns.time().moments(time.get());
        String id = row.take(columns.messageId())
                .map(cell -> identity.isPresent() || cell.json() != null ? cell.text() : id(cell))
                .orElse("");
        long receivedAtMs = row.take(RECEIVED)
                .map(cell -> columns.time().read(cell).epochMs())
                .orElse(nowMs);
        // In another system's file, a column of this name is just part of the reading.
        Attributes attributes = identity.flatMap(exported -> row.take(ATTRIBUTES))
                .map(ReadingReader::attributes)
                .orElse(Attributes.NONE);
        if (moments.isEmpty() && id.isEmpty() && identity.isEmpty()) {
            throw new IllegalArgumentException("there is no time under "
                    + columns.time().names() + ", and no message id, so a second copy could not be recognised");
        }
        Map<DeviceId, Payload> byDevice = device == null ? payloadPerColumn(row) : Map.of(device, payloads.of(row));
        Function<@Nullable DeviceTime, List<Arrival>> readingsAt = moment -> byDevice.entrySet().stream()
                .map(entry ->
                        message(entry.getKey(), id, moment, entry.getValue()).withAttributes(attributes))
                .map(message ->
                        identity.map(cell -> IdentityText.apply(cell, message)).orElse(message))
                .map(message -> new Arrival(message, receivedAtMs, true))
                .toList();
        deliver(device == null ? "" : device.value(), moments, readingsAt, sink);
    }

    private void deliver(
            String device,
            List<DeviceTime> moments,
            Function<@Nullable DeviceTime, List<Arrival>> readingsAt,
            ReadingSink sink)
            throws IOException {
        DeviceTime first = moments.isEmpty() ? null : moments.get(0);
        List<Arrival> readings = readingsAt.apply(first);
        if (first != null && moments.size() > 1) {
            var row = new RepeatedHour.Held(rows.line(), first.toInstant(), readings, readingsAt.apply(moments.get(1)));
            if (!repeatedHour.hold(device, row, sink)) {
                throw new IOException(rows.where() + "the limit is " + RepeatedHour.MAX_HELD_ROWS
                        + " rows, or 32 MiB, waiting in the repeated hour; split the file by device");
            }
            return;
        }
        if (first != null && columns.time().ordersRepeatedHour()) {
            repeatedHour.pass(device, first.toInstant(), sink);
        }
        readings.forEach(reading -> sink.accept(rows.line(), reading));
    }

    /** Returns null if the row has a column for each device. */
    private @Nullable DeviceId takeDevice(Row row, boolean exported) {
        if (columns.device() instanceof DeviceColumns.Named named) {
            String id = row.take(named.names())
                    .map(cell -> exported ? Ids.exact(cell) : id(cell))
                    .orElse("");
            if (id.isEmpty()) {
                throw new IllegalArgumentException("there is no device id under " + named.names());
            }
            return DeviceId.of(id);
        }
        DeviceId given = columns.device() instanceof DeviceColumns.None none ? none.device() : null;
        Optional<Cell> own = row.take(DeviceColumns.USUAL);
        if (own.isPresent() && (given == null || !given.value().equals(own.get().text()))) {
            throw own.get()
                    .isNot("the row names its own device; leave out "
                            + (given == null ? "--device-per-column" : "--device")
                            + ", or give the column to --ignore-columns");
        }
        return given;
    }

    private String id(Cell cell) {
        return cell.json() == null && columns.text().has(cell.column()) ? cell.text() : Ids.foreign(cell);
    }

    private Map<DeviceId, Payload> payloadPerColumn(Row row) {
        var byDevice = new LinkedHashMap<DeviceId, Payload>();
        for (Cell cell : row.rest()) {
            payloads.ofValue(cell).ifPresent(payload -> {
                String id = id(new Cell(cell.column(), cell.column(), null));
                if (byDevice.put(DeviceId.of(id), payload) != null) {
                    throw new IllegalArgumentException("there are two columns for device " + DeviceId.of(id));
                }
            });
        }
        return byDevice;
    }

    private Message message(DeviceId device, String id, @Nullable DeviceTime time, Payload payload) {
        if (time == null) {
            // An exported reading may have an empty id too.
            return Message.keyed(device, id, payload);
        }
        return columns.identity() == IdentityKind.KEYED
                ? Message.of(device, id, time, payload)
                : Message.timed(device, id, time, payload);
    }

    private static Attributes attributes(Cell object) {
        Map<String, String> values = new TreeMap<>();
        JsonFields.of(object.text()).forEach(field -> values.put(field.column(), field.text()));
        return new Attributes(values);
    }
}
