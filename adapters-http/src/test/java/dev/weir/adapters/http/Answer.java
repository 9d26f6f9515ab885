package dev.weir.adapters.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.Map;

/** What the server said. */
record Answer(int status, Map<String, String> headers, String body) {
    private static final ObjectMapper JSON = new ObjectMapper();

    JsonNode json() {
        try {
            return JSON.readTree(body);
        } catch (JsonProcessingException e) {
            throw new AssertionError("not JSON: " + body, e);
        }
    }

    Answer hasStatus(int expected) {
        assertThat(status).as(body).isEqualTo(expected);
        return this;
    }

    Answer isProblem(int expected, String cause) {
        hasStatus(expected);
        assertThat(headers)
                .containsEntry("Content-Type", "application/problem+json")
                .containsEntry("Cache-Control", "no-store");
        assertThat(json().get("status").intValue()).isEqualTo(expected);
        assertThat(json().get("detail").textValue()).contains(cause);
        if (expected == 429 || expected == 503) {
            assertThat(Integer.parseInt(headers.get("Retry-After"))).isPositive();
        }
        return this;
    }
}
