package dev.weir.adapters.cli.files;

import dev.weir.domain.message.Arrival;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Places the rows of the hour that clocks show twice in autumn, by their order. A device's rows from that hour are held
 * until its next row from outside it. Where their times start over, the clocks went back. If they do not start over
 * exactly once, they are rejected. The file may be oldest first or newest first.
 */
final class RepeatedHour {
    static final int MAX_HELD_ROWS = 100_000;
    private static final long MAX_HELD_BYTES = 32 * 1024 * 1024;
    private static final int MAX_DEVICES = 100_000;
    private static final Duration SAME_NIGHT = Duration.ofDays(1);

    private final Map<String, List<Held>> held = new LinkedHashMap<>();
    // Forgetting a device loses only a hint at the direction of its rows.
    private final Map<String, Neighbour> lastOutside = new LinkedHashMap<>(16, 0.75f, true);
    private int heldRows;
    private long heldBytes;

    /** Notes a row whose time is certain, and releases the rows that waited for it. */
    void pass(String device, Instant time, ReadingSink sink) {
        release(device, time, sink);
        Neighbour last = lastOutside.get(device);
        lastOutside.put(device, new Neighbour(time, last != null && last.time.equals(time) ? last.rows + 1 : 1));
        if (lastOutside.size() > MAX_DEVICES) {
            lastOutside.remove(lastOutside.keySet().iterator().next());
        }
    }

    /** Holds a row whose time clocks showed twice. Returns false if there is no room for it. */
    boolean hold(String device, Held row, ReadingSink sink) {
        List<Held> run = held.get(device);
        if (run != null && Duration.between(run.get(0).time, row.time).abs().compareTo(SAME_NIGHT) > 0) {
            pass(device, row.time, sink);
            lastOutside.remove(device);
        }
        held.computeIfAbsent(device, any -> new ArrayList<>()).add(row);
        heldRows++;
        heldBytes += row.bytes();
        return heldRows <= MAX_HELD_ROWS && heldBytes <= MAX_HELD_BYTES;
    }

    /** Releases all rows, at the end of the file. */
    void finish(ReadingSink sink) {
        List.copyOf(held.keySet()).forEach(device -> release(device, null, sink));
    }

    private void release(String device, @Nullable Instant next, ReadingSink sink) {
        List<Held> run = held.remove(device);
        if (run == null) {
            return;
        }
        Neighbour before = lastOutside.get(device);
        int direction = direction(before, run, next);
        int restart = direction == 0 ? 0 : restart(run, direction, before == null ? 1 : before.rows);
        for (int i = 0; i < run.size(); i++) {
            Held row = run.get(i);
            heldRows--;
            heldBytes -= row.bytes();
            if (restart == 0) {
                sink.reject(
                        row.line,
                        "clocks showed this row's time twice, and the order of rows does not tell which is meant;"
                                + " write it with its offset");
            } else {
                boolean earlier = (i < restart) == (direction > 0);
                (earlier ? row.ifEarlier : row.ifLater).forEach(reading -> sink.accept(row.line, reading));
            }
        }
    }

    /** Returns 1 for oldest first, -1 for newest first, or 0. The rows around the hour decide, else most steps within it. */
    private static int direction(@Nullable Neighbour before, List<Held> run, @Nullable Instant next) {
        Instant time = run.get(0).time;
        int around = (before == null ? 0 : step(before.time, time)) + (next == null ? 0 : step(time, next));
        int within = IntStream.range(1, run.size()).map(i -> stepTo(run, i)).sum();
        return Integer.signum(around != 0 ? around : within);
    }

    /** Returns the index of the row with which the times start over, or 0 if that is not certain. */
    private static int restart(List<Held> run, int direction, int rowsPerTime) {
        int[] back = IntStream.range(1, run.size())
                .filter(i -> stepTo(run, i) == -direction)
                .toArray();
        if (back.length == 1) {
            return back[0];
        }
        boolean hourly = run.stream().allMatch(row -> row.time.equals(run.get(0).time));
        return hourly && run.size() == 2 * rowsPerTime ? rowsPerTime : 0;
    }

    private static int stepTo(List<Held> run, int index) {
        return step(run.get(index - 1).time, run.get(index).time);
    }

    private static int step(Instant from, Instant to) {
        return Integer.signum(to.compareTo(from));
    }

    /**
     * A row that waits.
     *
     * @param time the earlier of the moments that it may mean
     */
    record Held(long line, Instant time, List<Arrival> ifEarlier, List<Arrival> ifLater) {
        long bytes() {
            return ifEarlier.stream()
                    .mapToLong(reading -> reading.message().size())
                    .sum();
        }
    }

    /** The last time outside the hour, and how many rows had it, as in a file with a row for each field. */
    private record Neighbour(Instant time, int rows) {}
}
