package dev.weir.adapters.jdbc;

import static dev.weir.adapters.jdbc.schema.Tables.LATEST;
import static dev.weir.adapters.jdbc.schema.Tables.READINGS;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.lease.Fence;
import dev.weir.domain.reading.History;
import dev.weir.domain.reading.HistoryCursor;
import dev.weir.domain.reading.HistoryQuery;
import dev.weir.domain.reading.PageLimit;
import dev.weir.domain.reading.Reading;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

final class JdbcHistory implements History {
    private final Database database;
    private final KeyUpkeep keyUpkeep;

    JdbcHistory(Database database) {
        this.database = database;
        this.keyUpkeep = new KeyUpkeep(database);
    }

    @Override
    public List<Reading> read(HistoryQuery query, PageLimit limit) {
        return database.read(transaction -> {
            List<Long> positions = HistoryPage.find(transaction, query, limit).stream()
                    .map(HistoryCursor::position)
                    .toList();
            var readings = new ArrayList<Reading>();
            for (List<Long> chunk : Chunks.of(positions)) {
                readings.addAll(ReadingRows.fetch(transaction, READINGS.POSITION.in(chunk)));
            }
            readings.sort(Comparator.comparing(Reading::historyCursor, query.order()));
            return readings;
        });
    }

    @Override
    public List<Reading> after(long position, PageLimit limit) {
        return database.read(transaction -> ReadingRows.page(transaction, READINGS.POSITION.gt(position), limit));
    }

    @Override
    public void scan(DeviceId device, long firstMs, long lastMs, BiConsumer<HistoryCursor, byte[]> visitor) {
        PayloadScan.run(database, new HistoryQuery(device, firstMs, lastMs, null), visitor);
    }

    @Override
    public Map<DeviceId, Long> latestReceivedAtMs(Collection<DeviceId> devices) {
        return database.read(transaction -> {
            var times = new HashMap<DeviceId, Long>();
            for (List<String> ids :
                    Chunks.of(devices.stream().map(DeviceId::value).toList())) {
                transaction
                        .sql()
                        .select(LATEST.DEVICE, LATEST.RECEIVED_AT)
                        .from(LATEST)
                        .where(LATEST.DEVICE.in(ids), LATEST.RECEIVED_AT.isNotNull())
                        .forEach(row -> times.put(DeviceId.of(row.value1()), row.value2()));
            }
            return times;
        });
    }

    @Override
    public boolean maintain(Fence fence) {
        boolean keys = keyUpkeep.step(fence);
        return maintainSpans(fence) || keys;
    }

    private boolean maintainSpans(Fence fence) {
        // Usually there is nothing to do, and finding that out should take no lock.
        if (!database.read(transaction -> DeviceSpans.isBehind(transaction) || StaleSpans.anyUnused(transaction))) {
            return false;
        }
        JdbcLeases.update(database, fence, transaction -> {
            Ledger.lock(transaction);
            if (DeviceSpans.isBehind(transaction)) {
                DeviceSpans.catchUp(transaction);
            } else {
                StaleSpans.deleteSomeUnused(transaction);
            }
        });
        return true;
    }
}
