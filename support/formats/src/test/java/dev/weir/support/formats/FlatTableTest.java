package dev.weir.support.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.domain.reading.Reading;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FlatTableTest {
    private final FlatTable table = new FlatTable();

    private static Reading reading(Payload payload) {
        return new Reading(1, 1, 3000, 2000, Message.timed(DeviceId.of("m"), "7", 1000, payload));
    }

    /** Returns the cells after the message id that are not empty. */
    private Map<String, String> cells(Payload payload) {
        table.addColumnsOf(reading(payload));
        List<String> row = table.row(reading(payload));
        assertThat(row)
                .hasSameSizeAs(table.header())
                .startsWith("m", "1970-01-01T00:00:01Z", "1970-01-01T00:00:02Z", "7");
        var cells = new LinkedHashMap<String, String>();
        IntStream.range(4, row.size())
                .filter(i -> !row.get(i).isEmpty())
                .forEach(i -> cells.put(table.header().get(i), row.get(i)));
        return cells;
    }

    @Test
    void valuesAreAsTheyWereWritten() {
        assertThat(cells(Payload.json("""
                        {"kwh": -1.10, "big": 12345678901234567890, "e": 1E3, "é": "a\\"b", "on": true, "no": null, "a": [1, {"b": 2}]}""")))
                .containsExactly(
                        entry("kwh", "-1.10"),
                        entry("big", "12345678901234567890"),
                        entry("e", "1E3"),
                        entry("é", "a\"b"),
                        entry("on", "true"),
                        entry("a", "[1, {\"b\": 2}]"));
        assertThat(table.header()).contains("no");
    }

    @Test
    void noTwoFieldsShareAColumn() {
        assertThat(cells(Payload.json("""
                        {"gps": {"lat": 1, "fix": {}}, "/gps/lat": 2, "gps.lat": 3, "Device": 4, "data": 5, "": 6}""")))
                .containsExactly(
                        entry("/gps/lat", "1"),
                        entry("/gps/fix", "{}"),
                        entry("/~1gps~1lat", "2"),
                        entry("gps.lat", "3"),
                        entry("/Device", "4"),
                        entry("/data", "5"),
                        entry("/", "6"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"21.5", "[1]", "\"on\"", "null", "{}", "{broken", "{\"a\":1,\"a\":2}", "{\"a\":\"\\u0000\"}"})
    void jsonThatColumnsCannotHoldIsKeptWhole(String json) {
        assertThat(cells(Payload.json(json)))
                .contains(entry("datacontenttype", "application/json"), entry("data", json));
    }

    @Test
    void otherPayloadsAreTextOrBase64() {
        assertThat(cells(Payload.of("text/plain", "on".getBytes(UTF_8)))).containsEntry("data", "on");
        assertThat(cells(Payload.of("", new byte[] {-1}))).containsEntry("data_base64", "/w==");
    }

    @Test
    void aPayloadWithAFieldPastALimitIsKeptWhole() {
        String longName = "{\"" + "n".repeat(FlatFields.MAX_NAME_CHARS + 1) + "\":1}";
        String widest = IntStream.range(0, FlatTable.MAX_FIELDS)
                .mapToObj(n -> "\"f" + n + "\":1")
                .collect(Collectors.joining(",", "{", "}"));

        assertThat(cells(Payload.json(longName))).containsEntry("data", longName);
        assertThat(cells(Payload.json(widest))).hasSize(FlatTable.MAX_FIELDS).doesNotContainKey("data");
        assertThat(table.hasOverflowed()).isFalse();
        assertThat(cells(Payload.json("{\"f0\":1,\"more\":2}")))
                .contains(entry("f0", "1"), entry("data", "{\"f0\":1,\"more\":2}"));
        assertThat(table.hasOverflowed()).isTrue();
    }
}
