package dev.weir.client.feed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.IOException;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FeedJsonTest {
    static final String HEAD = "{\"id\":\"c1\",\"type\":\"t\",\"time\":\"2026-03-01T10:00:02.114Z\"";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1e999",
                "1234567890123456789",
                "-0.10",
                "null",
                "true",
                "\"\"",
                "\"é😀\\u00e9\\\"\"",
                "[ ]",
                "{\"id\": 1,\r\n \"id\": {\"data\": [2.50]}}"
            })
    void jsonDataComesAsItWasWritten(String data) throws IOException {
        String last = HEAD + ",\"subject\":\"😀\",\"data\":" + data + "}";
        String inside = HEAD + ",\"data\": " + data + " ,\"subject\":\"s\"}";

        assertThat(FeedJson.entries("[" + last + "," + inside + "]"))
                .hasSize(2)
                .allSatisfy(entry -> assertThat(entry.data()).isEqualTo(data.getBytes(UTF_8)))
                .map(FeedEntry::json)
                .containsExactly(last.replace("\r\n", "  "), inside.replace("\r\n", "  "));
    }

    @Test
    void attributesComeAsTextAndOtherDataAsItsBytes() throws IOException {
        FeedEntry entry = FeedJson.entries("[" + HEAD + ",\"rank\":7,\"subject\":null,\"data_base64\":\"AP8=\"}]")
                .get(0);

        assertThat(entry.time()).isEqualTo(Instant.parse("2026-03-01T10:00:02.114Z"));
        assertThat(entry.attribute("rank")).contains("7");
        assertThat(entry.subject()).isEmpty();
        assertThat(entry.isTombstone()).isFalse();
        assertThat(entry.data()).containsExactly(0, 255);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{}", "[", "[1]", "[[]]", "[{}]", "[" + HEAD, "[" + HEAD + "}"})
    void anythingButAWholePageIsRefused(String body) {
        assertThatThrownBy(() -> FeedJson.entries(body)).isInstanceOf(JsonProcessingException.class);
    }
}
