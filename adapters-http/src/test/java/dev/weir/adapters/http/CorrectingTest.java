package dev.weir.adapters.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.device.UnknownDevicePolicy;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.domain.reading.HistoryQuery;
import dev.weir.testkit.ManualClock;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CorrectingTest {
    private static final DeviceId METER = DeviceId.of("m");

    private final ManualClock clock = new ManualClock();
    private final Node node =
            new Node(core -> core.time(clock).unknownDevices(UnknownDevicePolicy.REGISTER), api -> api);

    @AfterEach
    void stop() {
        node.close();
    }

    @Test
    void aPeriodIsDeletedWithoutItsEndAndTheDeviceStays() {
        LongStream.of(999, 1000, 1999, 2000).forEach(timeMs -> store(METER, timeMs));

        node.admin("DELETE /devices/m/readings?from=1970-01-01T00:00:01.000000Z&to=2000")
                .hasStatus(202);

        assertThat(times()).containsExactly(999L, 2000L);
        node.admin("GET /devices/m").hasStatus(200);
    }

    @ParameterizedTest
    @CsvSource({
        "from=0, to is missing",
        "from=20260301&to=2026-03-02T00:00:00Z, may be a date",
        "from=1600000000&to=1600003600, in another unit",
        "from=&to=5000, from is missing",
        "from=1000&to=1000, later than from",
        "from=1772359200&to=1772359200000, in seconds",
        "from=1970-01-01T00:00:01.0005Z&to=5000, whole milliseconds"
    })
    void aPeriodThatMayNotBeWhatWasMeantDeletesNothing(String query, String cause) {
        store(METER, 1000);

        node.admin("DELETE /devices/m/readings?" + query).isProblem(400, cause);

        assertThat(times()).containsExactly(1000L);
    }

    @Test
    void silentDevicesAreListedWithTheirLastReceipt() {
        store(METER, 1000);
        store(DeviceId.of("clock-reset"), 1000);
        clock.advance(Duration.ofMinutes(61));
        store(DeviceId.of("clock-reset"), 0);
        store(DeviceId.of("lively"), 1000);
        node.weir.keepHouse();

        JsonNode silent = node.admin("GET /devices?silentFor=1h").json();

        assertThat(silent.findValuesAsText("id")).containsExactly("m");
        assertThat(silent.findValuesAsText("lastReceivedAt")).containsExactly("2026-03-01T10:00:00Z");
        node.admin("GET /devices?silentFor=").isProblem(400, "not a length of time");
        node.admin("GET /devices?silentFor=-PT1H").isProblem(400, "negative");
    }

    private void store(DeviceId device, long timeMs) {
        node.weir.receive(Message.timed(device, "", timeMs, Payload.json("1"))).join();
        node.weir.settle();
    }

    private List<Long> times() {
        return node.weir.devices().history(HistoryQuery.all(METER), 10).stream()
                .map(reading -> reading.historyCursor().timeMs())
                .toList();
    }
}
