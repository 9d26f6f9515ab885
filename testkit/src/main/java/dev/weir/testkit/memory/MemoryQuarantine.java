package dev.weir.testkit.memory;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.lease.Fence;
import dev.weir.domain.message.Arrival;
import dev.weir.domain.reading.PageLimit;
import dev.weir.domain.reading.Quarantine;
import dev.weir.domain.reading.Quarantined;
import dev.weir.domain.reading.Tally;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

final class MemoryQuarantine implements Quarantine {

    private final MemoryReadings store;

    private final MemoryErasures erasures;

    MemoryQuarantine(MemoryReadings store, MemoryErasures erasures) {
        this.erasures = erasures;
        this.store = store;
    }

    @Override
    public List<Group> list(@Nullable DeviceId after, int devices) {
        var byDevice = new TreeMap<DeviceId, SortedMap<String, Group>>();
        synchronized (store) {
            for (Item item : store.quarantined) {
                Quarantined held = item.quarantined();
                long atMs = held.arrival().receivedAtMs();
                var one =
                        new Group(held.arrival().device(), held.reason(), held.detail(), 1, atMs, atMs, item.number());
                byDevice.computeIfAbsent(one.device(), device -> new TreeMap<>())
                        .merge(one.reason().name(), one, MemoryQuarantine::joined);
            }
        }
        return (after == null ? byDevice : byDevice.tailMap(after, false))
                .values().stream()
                        .limit(devices)
                        .flatMap(groups -> groups.values().stream())
                        .toList();
    }

    private static Group joined(Group a, Group b) {
        return new Group(
                a.device(),
                a.reason(),
                a.detail(),
                a.messages() + b.messages(),
                Math.min(a.firstReceivedAtMs(), b.firstReceivedAtMs()),
                Math.max(a.lastReceivedAtMs(), b.lastReceivedAtMs()),
                Math.max(a.lastNumber(), b.lastNumber()));
    }

    @Override
    public List<Item> read(DeviceId device, long afterNumber, PageLimit limit) {
        synchronized (store) {
            Stream<Item> items = store.quarantined.stream()
                    .filter(item -> item.number() > afterNumber
                            && item.quarantined().arrival().device().equals(device));
            return limit.take(
                    items.iterator(),
                    item -> item.quarantined().arrival().message().size());
        }
    }

    @Override
    public long lastNumber() {
        synchronized (store) {
            return store.lastQuarantineNumber;
        }
    }

    @Override
    public long bytes() {
        synchronized (store) {
            return store.quarantined.stream()
                    .mapToLong(item ->
                            Quarantined.bytes(item.quarantined().arrival().message()))
                    .sum();
        }
    }

    @Override
    public Tally release(DeviceId device, SortedMap<Long, Arrival> byNumber, long nowMs) {
        synchronized (store) {
            erasures.sweep(device, Fence.NONE);
            var taken = new ArrayList<Arrival>();
            store.quarantined.removeIf(
                    item -> byNumber.containsKey(item.number()) && taken.add(byNumber.get(item.number())));
            Tally change = store.storeIfAbsent(taken, nowMs, stored -> {}).plus(new Tally(0, 0, -taken.size(), 0, 0));
            store.totals = store.totals.plus(change);
            return change;
        }
    }

    @Override
    public void changeReasons(List<Item> items) {
        Map<Long, Quarantined> changed = items.stream().collect(Collectors.toMap(Item::number, Item::quarantined));
        synchronized (store) {
            store.quarantined.replaceAll(item -> {
                Quarantined now = changed.getOrDefault(item.number(), item.quarantined());
                return new Item(
                        item.number(), new Quarantined(item.quarantined().arrival(), now.reason(), now.detail()));
            });
        }
    }

    @Override
    public int drop(Selection selection) {
        synchronized (store) {
            int dropped = take(store, selection).size();
            store.totals = store.totals.plus(new Tally(0, 0, -dropped, 0, dropped));
            return dropped;
        }
    }

    static List<Arrival> take(MemoryReadings store, Selection selection) {
        var taken = new ArrayList<Arrival>();
        store.quarantined.removeIf(
                item -> selection.includes(item) && taken.add(item.quarantined().arrival()));
        return taken;
    }
}
