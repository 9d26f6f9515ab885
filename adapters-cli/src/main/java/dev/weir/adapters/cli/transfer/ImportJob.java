package dev.weir.adapters.cli.transfer;

import dev.weir.adapters.cli.files.DayAndMonthException;
import dev.weir.adapters.cli.files.ReadingReader;
import dev.weir.adapters.cli.files.ReadingSink;
import dev.weir.adapters.cli.files.Rows;
import dev.weir.adapters.cli.terminal.Progress;
import dev.weir.adapters.cli.terminal.Words;
import dev.weir.application.Import;
import dev.weir.domain.message.Arrival;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Feeds a file to an import, and names each line that is left out, in the file's order within each chunk. */
final class ImportJob implements ReadingSink {
    private final Import target;
    private final PaddedIds paddedIds;
    private final Rows rows;
    private final Progress progress;
    private final List<Fault> faults = new ArrayList<>();
    private long rejected;

    ImportJob(Import target, PaddedIds paddedIds, Rows rows, Progress progress) {
        this.target = target;
        this.paddedIds = paddedIds;
        this.rows = rows;
        this.progress = progress;
    }

    /** Returns how many rows or readings were rejected. */
    long run(ReadingReader readings) throws IOException {
        for (boolean more = true; more; ) {
            try {
                more = fill(readings);
            } catch (DayAndMonthException e) {
                throw stopped(e);
            } catch (IOException e) {
                commit();
                throw stopped(e);
            }
            commit();
            if (more) {
                progress.update(target.imported() + rejected, rows.share());
            }
        }
        return rejected;
    }

    private IOException stopped(IOException cause) {
        return new IOException(
                cause.getMessage() + " (stopped there, after importing " + Words.count(target.imported(), "row") + ")",
                cause);
    }

    /** Returns whether the file has more. */
    private boolean fill(ReadingReader readings) throws IOException {
        long nowMs = System.currentTimeMillis();
        while (!target.isFull() && faults.size() < Import.CHUNK_READINGS) {
            if (!readings.readRow(nowMs, this)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public void accept(long line, Arrival reading) {
        paddedIds
                .paddedFormOf(reading.device())
                .ifPresentOrElse(
                        padded -> reject(
                                line,
                                "device " + reading.device() + " is not registered, but " + padded + " is; put back the"
                                        + " zeros that a spreadsheet dropped, or register it with weir device add"),
                        () -> target.add(line, reading));
    }

    @Override
    public void reject(long line, String cause) {
        faults.add(new Fault(line, cause));
    }

    @Override
    public void passOver(long line, String cause) {
        progress.note(rows.where(line) + cause);
    }

    private void commit() throws IOException {
        try {
            target.commit().forEach(rejection -> reject(rejection.number(), explain(rejection)));
        } catch (Import.LowDiskException e) {
            throw new IOException("less than twice --min-free-disk-bytes is free; make room, and import again", e);
        }
        faults.sort(Comparator.comparingLong(Fault::line));
        faults.forEach(fault -> progress.note(rows.where(fault.line) + fault.cause));
        rejected += faults.size();
        faults.clear();
    }

    private String explain(Import.Rejection rejection) {
        Arrival reading = rejection.reading();
        return switch (rejection.reason()) {
            case UNKNOWN_DEVICE ->
                "device " + reading.device()
                        + " is not registered; register it, or add --register to do so without a secret";
            case DISABLED_DEVICE -> "device " + reading.device() + " is disabled";
            case RESERVED_DEVICE -> "the device id " + reading.device() + " is reserved";
            case TOO_LARGE ->
                "the payload has " + reading.message().payload().size() + " bytes; --max-payload-bytes is "
                        + target.maxPayloadBytes();
        };
    }

    private record Fault(long line, String cause) {}
}
