package dev.weir.testkit.memory;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.erasure.Erasure;
import dev.weir.domain.message.Arrival;
import dev.weir.domain.page.PageLimit;
import dev.weir.domain.quarantine.Quarantine;
import dev.weir.domain.quarantine.Quarantined;
import dev.weir.domain.tally.Tally;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

final class MemoryQuarantine implements Quarantine {

    private final MemoryReadings store;

    MemoryQuarantine(MemoryReadings store) {
        this.store = store;
    }

    @Override
    public List<Group> list(@Nullable DeviceId after, int devices) {
        var byDevice = new TreeMap<DeviceId, SortedMap<String, Group>>();
        synchronized (store) {
            for (Item item : store.quarantined) {
                Quarantined held = item.quarantined();
                long atMs = held.arrival().receivedAtMs();
                var one = new Group(held.arrival().device(), held.reason(), held.detail(), 1, atMs, atMs);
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
                Math.max(a.lastReceivedAtMs(), b.lastReceivedAtMs()));
    }

    @Override
    public List<Item> read(DeviceId device, long afterNumber, PageLimit limit) {
        synchronized (store) {
            Stream<Item> items = store.quarantined.stream()
                    .filter(item -> item.number() > afterNumber
                            && item.quarantined().arrival().device().equals(device));
            return limit.take(
                    items.iterator(),
                    item -> item.quarantined().arrival().message().payload().size());
        }
    }

    @Override
    public Tally release(DeviceId device, long asOfMs) {
        synchronized (store) {
            Erasure erasure = store.erasures.get(device);
            List<Arrival> taken = take(
                    store,
                    device,
                    arrival -> arrival.receivedAtMs() <= asOfMs && (erasure == null || !erasure.covers(arrival)));
            List<Arrival> sound = taken.stream().map(Arrival::withoutDefect).toList();
            Tally change = store.storeIfAbsent(sound, asOfMs).plus(new Tally(0, 0, -taken.size(), 0, 0));
            store.totals = store.totals.plus(change);
            return change;
        }
    }

    @Override
    public int drop(DeviceId device, long asOfMs) {
        synchronized (store) {
            int dropped = take(store, device, arrival -> arrival.receivedAtMs() <= asOfMs)
                    .size();
            store.totals = store.totals.plus(new Tally(0, 0, -dropped, 0, dropped));
            return dropped;
        }
    }

    static List<Arrival> take(MemoryReadings store, DeviceId device, Predicate<Arrival> wanted) {
        var taken = new ArrayList<Arrival>();
        store.quarantined.removeIf(item -> {
            Arrival arrival = item.quarantined().arrival();
            return arrival.device().equals(device) && wanted.test(arrival) && taken.add(arrival);
        });
        return taken;
    }
}
