package dev.weir.application;

import static dev.weir.application.SteppedWeir.METER;
import static dev.weir.application.SteppedWeir.message;
import static dev.weir.testkit.ManualClock.START_MS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.domain.device.Device;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.message.Arrival;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SilentDevicesTest {
    private static final Duration HOUR = Duration.ofHours(1);

    private final SteppedWeir node = new SteppedWeir();

    @Test
    void aDeviceIsSilentOnceItsNewestReadingIsOlderAlsoAfterARestartAndUntilItsNext() {
        node.weir.devices().register(DeviceId.of("never heard"));
        node.send(message(1));
        node.workAfter(HOUR);
        assertThat(node.weir.devices().searchSilent(HOUR, "", null, 10).found()).isEmpty();

        node.clock.advance(Duration.ofMillis(1));
        DeviceSearch silent = node.another().weir.devices().searchSilent(HOUR, "", null, 10);
        assertThat(silent.found()).extracting(Device::id).containsExactly(METER);
        assertThat(silent.silentSinceMs()).isEqualTo(Map.of(METER, START_MS));

        node.send(message(2));
        assertThat(node.weir.devices().searchSilent(HOUR, "", null, 10).found()).isEmpty();
    }

    @Test
    void pagesOfASearchHaveEachSilentMatchOnce() {
        List<DeviceId> ids = IntStream.range(0, 500)
                .mapToObj(n -> DeviceId.of((1000 + n) + (n % 2 == 0 ? "-pump" : "-valve")))
                .toList();
        node.weir.devices().registerAll(Set.copyOf(ids));
        node.weir.backfill(IntStream.range(0, 500)
                .mapToObj(n -> new Arrival(message(ids.get(n), 1), START_MS - (n % 3) * HOUR.toMillis(), true))
                .toList());
        node.weir.settle();
        node.weir.keepHouse();

        var found = new ArrayList<DeviceId>();
        DeviceId after = null;
        do {
            DeviceSearch page = node.weir.devices().searchSilent(HOUR, "PUMP", after, 50);
            page.found().forEach(device -> found.add(device.id()));
            after = page.resumeAfter();
        } while (after != null);

        assertThat(found)
                .isEqualTo(IntStream.range(0, 500)
                        .filter(n -> n % 6 == 2)
                        .mapToObj(ids::get)
                        .toList());
    }
}
