package dev.weir.bootstrap.transfer;

import dev.weir.application.Weir;
import dev.weir.bootstrap.files.ReadingReader;
import dev.weir.bootstrap.files.Rows;
import dev.weir.bootstrap.settings.RoomOptions;
import dev.weir.bootstrap.store.Store;
import dev.weir.bootstrap.terminal.Progress;
import dev.weir.bootstrap.terminal.Words;
import dev.weir.domain.device.Device;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.message.Arrival;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Stages and settles a file a chunk at a time, so that neither memory nor the backlog grows with it. */
final class ImportJob {
    private static final int CHUNK_ROWS = 20_000;
    private static final int CHUNK_BYTES = 4 * 1024 * 1024;

    private final Store store;
    private final Weir weir;
    private final RoomOptions room;
    private final boolean registers;
    private final Progress progress;
    private final Map<Long, Arrival> chunk = new TreeMap<>();
    private final Map<Long, String> faults = new TreeMap<>();
    private long imported;
    private long rejected;

    ImportJob(Store store, Weir weir, RoomOptions room, boolean registers, Progress progress) {
        this.store = store;
        this.weir = weir;
        this.room = room;
        this.registers = registers;
        this.progress = progress;
    }

    long imported() {
        return imported;
    }

    long rejected() {
        return rejected;
    }

    void run(Rows rows, ReadingReader readings) throws IOException {
        for (boolean more = true; more; ) {
            try {
                more = fill(rows, readings);
            } catch (IOException e) {
                submit(rows);
                throw new IOException(
                        e.getMessage() + " (stopped there, after importing " + Words.count(imported, "row") + ")", e);
            }
            submit(rows);
            if (more) {
                progress.update(imported + rejected, rows.share());
            }
        }
    }

    /** Returns whether the file has more. */
    private boolean fill(Rows rows, ReadingReader readings) throws IOException {
        long nowMs = System.currentTimeMillis();
        long bytes = 0;
        while (chunk.size() + faults.size() < CHUNK_ROWS && bytes < CHUNK_BYTES) {
            try {
                Arrival reading = readings.next(nowMs);
                if (reading == null) {
                    return false;
                }
                bytes += checkedSize(reading);
                chunk.put(rows.line(), reading);
            } catch (IllegalArgumentException e) {
                faults.put(rows.line(), String.valueOf(e.getMessage()));
            }
        }
        return true;
    }

    private int checkedSize(Arrival reading) {
        if (reading.device().equals(DeviceId.DAMAGED)) {
            throw new IllegalArgumentException("the device id " + reading.device() + " is reserved");
        }
        int size = reading.message().payload().size();
        if (size > room.maxPayloadBytes) {
            throw new IllegalArgumentException(
                    "the payload has " + size + " bytes; --max-payload-bytes is " + room.maxPayloadBytes);
        }
        return size + reading.message().attributes().values().toString().length();
    }

    private void submit(Rows rows) throws IOException {
        if (store.freeBytes() / 2 < room.minFreeDiskBytes) {
            throw new IOException("less than twice --min-free-disk-bytes is free; make room, and import again");
        }
        Map<DeviceId, Device> devices = devices();
        var admitted = new ArrayList<Arrival>();
        chunk.forEach((line, reading) -> {
            Device device = devices.get(reading.device());
            if (device != null && device.enabled()) {
                admitted.add(reading);
            } else {
                String why = device == null ? " is not registered; add --register" : " is disabled";
                faults.put(line, "device " + reading.device() + why);
            }
        });
        faults.forEach((line, fault) -> progress.note(rows.where(line) + fault));
        weir.backfill(admitted);
        weir.settle();
        imported += admitted.size();
        rejected += faults.size();
        chunk.clear();
        faults.clear();
    }

    private Map<DeviceId, Device> devices() {
        Set<DeviceId> ids = chunk.values().stream().map(Arrival::device).collect(Collectors.toSet());
        return registers ? weir.devices().registerAll(ids) : weir.devices().findAll(ids);
    }
}
