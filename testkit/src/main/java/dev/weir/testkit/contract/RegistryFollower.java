package dev.weir.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.domain.device.DeviceChange;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.device.DeviceRegistry;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Keeps a copy of a registry from its changes, as each node's cache does. One thread uses it at a time. */
final class RegistryFollower {
    private final DeviceRegistry registry;
    private final Map<DeviceId, DeviceChange> latest = new TreeMap<>();
    private long revision;

    RegistryFollower(DeviceRegistry registry) {
        this.registry = registry;
    }

    /** Reads to the end, and returns the latest change of each device, in id order. */
    Collection<DeviceChange> catchUp() {
        while (true) {
            List<DeviceChange> page = registry.changesAfter(revision, 1000);
            if (page.isEmpty()) {
                return latest.values();
            }
            for (DeviceChange change : page) {
                assertThat(change.revision()).isGreaterThan(revision);
                revision = change.revision();
                latest.put(change.id(), change);
            }
        }
    }

    void assertMissedNothing() {
        catchUp();
        Stream<DeviceId> missed = new RegistryFollower(registry)
                .catchUp().stream()
                        .filter(change -> !change.equals(latest.get(change.id())))
                        .map(DeviceChange::id);
        assertThat(missed.limit(3))
                .as("devices whose changes a follower missed")
                .isEmpty();
    }
}
