package dev.weir.adapters.feed;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SeriesTest {
    private final Node node = new Node();

    @AfterEach
    void stop() {
        node.close();
    }

    @Test
    void eachStepWithNumbersIsAPointAndOtherValuesAreLeftOut() {
        store("2026-02-03T10:05:00Z", "{\"kwh\": 0.2}");
        store("2026-02-03T10:01:00Z", "{\"kwh\": 0.1}");
        store("2026-02-03T10:20:00Z", "{\"kwh\": \"7\"}");
        store("2026-02-03T10:44:59Z", "{\"kwh\": -3}");
        store("2026-02-03T10:45:00Z", "{\"kwh\": 9}");
        String path = "/devices/m/series?field=kwh&step=15m&from=2026-02-03T10:00:00Z&to=2026-02-03T10:45:00Z";

        assertThat(node.get(path).body()).isEqualTo("""
                [{"time":"2026-02-03T10:00:00Z","count":2,"min":0.1,"max":0.2,"avg":0.15,"sum":0.3,"first":0.1,"last":0.2},\
                {"time":"2026-02-03T10:30:00Z","count":1,"min":-3,"max":-3,"avg":-3,"sum":-3,"first":-3,"last":-3}]""");
        assertThat(node.get(path, "Accept", "text/csv").body().replace("\"", "").lines())
                .containsExactly(
                        "time,count,min,max,avg,sum,first,last",
                        "2026-02-03T10:00:00Z,2,0.1,0.2,0.15,0.3,0.1,0.2",
                        "2026-02-03T10:30:00Z,1,-3,-3,-3,-3,-3,-3");
    }

    @Test
    void daysFollowTheZoneAlsoOneOf25Hours() {
        Instant midnight = Instant.parse("2025-10-25T22:00:00Z");
        IntStream.range(0, 26)
                .forEach(hour -> store(midnight.plusSeconds(hour * 3600L).toString(), "{\"a\": [1]}"));

        JsonNode days = Node.json(node.get("/devices/m/series?field=/a/0&step=1d&zone=Europe/Berlin"));

        assertThat(days.findValuesAsText("time")).containsExactly("2025-10-25T22:00:00Z", "2025-10-26T23:00:00Z");
        assertThat(days.findValuesAsText("count")).containsExactly("25", "1");
        assertThat(Node.json(node.get("/devices/m/series?field=/a/0&step=1d&zone=+02:00"))
                        .findValuesAsText("count"))
                .containsExactly("24", "2");
    }

    @Test
    void anEmptyFieldIsAPayloadThatIsABareNumber() {
        store("2026-02-03T10:05:00Z", "21.5");

        assertThat(Node.json(node.get("/devices/m/series?field=")).findValuesAsText("avg"))
                .containsExactly("21.5");
    }

    @ParameterizedTest
    @CsvSource({
        "step=1h, field is missing",
        "field=a&step=1w, as in 15m",
        "field=a&zone=Berlin, is not a zone",
        "field=a&from=2&to=1, later than from",
        "field=a&from=1772359200, in seconds",
        "field=a&step=1s&from=0&to=2026-01-01T00:00:00Z, over the limit of 10000"
    })
    void aBadRequestIsRefusedWithItsCauseBeforeAnythingIsRead(String query, String cause) {
        Node.assertProblem(node.get("/devices/m/series?" + query), 400, cause);
        assertThat(node.storage.calls("history.scan") + node.storage.calls("history.read"))
                .isZero();
    }

    @Test
    void openEndsThatSpanTooManyStepsAreRefusedToo() {
        store("2020-01-01T00:00:00Z", "1");
        store("2026-01-01T00:00:00Z", "1");

        Node.assertProblem(node.get("/devices/m/series?field="), 400, "over the limit of 10000");
    }

    private void store(String time, String json) {
        node.store(Message.timed(DeviceId.of("m"), "", Instant.parse(time).toEpochMilli(), Payload.json(json)));
    }
}
