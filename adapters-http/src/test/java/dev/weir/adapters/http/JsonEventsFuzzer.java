package dev.weir.adapters.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.domain.message.Message;
import java.util.stream.IntStream;

/** An event that is taken says what a tree parser finds in it, alone and in a batch. */
public final class JsonEventsFuzzer {
    private static final ObjectMapper TREES = new ObjectMapper();

    private JsonEventsFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        Parsed.by(() -> JsonEvents.one(input)).ifPresent(message -> {
            String event = new String(input, UTF_8).replaceFirst("^\uFEFF", "");
            check(message, tree(event));
            // In a batch the event is one level deeper, which may be one too many.
            if (input.length < 1000) {
                assertThat(JsonEvents.batch(("[" + event + "," + event + "]").getBytes(UTF_8)))
                        .containsExactly(message, message);
            }
        });
        Parsed.by(() -> JsonEvents.batch(input)).ifPresent(messages -> {
            JsonNode events = tree(new String(input, UTF_8));
            assertThat(messages).hasSize(events.size());
            IntStream.range(0, events.size()).forEach(i -> check(messages.get(i), events.get(i)));
        });
    }

    private static void check(Message message, JsonNode event) {
        assertThat(message.device().value()).isEqualTo(event.get("source").textValue());
        assertThat(message.messageId()).isEqualTo(event.get("id").textValue());
        assertThat(message.attributes().values())
                .containsEntry("origintype", event.get("type").textValue());
        if (event.hasNonNull("data")) {
            String payload = new String(message.payload().bytes(), UTF_8);
            Object found = message.payload().isLabelledJson() ? tree(payload) : TREES.valueToTree(payload);
            assertThat(found).isEqualTo(event.get("data"));
        }
    }

    static JsonNode tree(String json) {
        try {
            return TREES.readTree(json.replaceFirst("^\uFEFF", ""));
        } catch (JsonProcessingException e) {
            throw new AssertionError("taken, though it is not JSON: " + json, e);
        }
    }
}
