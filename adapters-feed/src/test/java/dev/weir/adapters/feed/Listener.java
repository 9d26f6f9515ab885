package dev.weir.adapters.feed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.URI;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** An open event stream, read block by block. */
final class Listener implements AutoCloseable {
    final HttpResponse<InputStream> response;
    private final BufferedReader lines;

    Listener(URI uri, String... headers) throws Exception {
        response = Node.HTTP.send(
                Node.request(uri, headers).header("Accept", "text/event-stream").build(),
                HttpResponse.BodyHandlers.ofInputStream());
        assertThat(response.statusCode()).isEqualTo(200);
        lines = new BufferedReader(new InputStreamReader(response.body(), UTF_8));
        assertThat(block()).containsOnlyKeys("retry");
    }

    /** Returns the next block's fields, with a comment under the empty name; or nothing at the stream's end. */
    Map<String, String> block() throws IOException {
        var fields = new HashMap<String, String>();
        for (String line = lines.readLine(); line != null && !line.isEmpty(); line = lines.readLine()) {
            String[] parts = line.split(": ?", 2);
            assertThat(fields.put(parts[0], parts[1])).isNull();
        }
        return fields;
    }

    /** Returns the next block that is not a heartbeat. */
    Map<String, String> event() throws IOException {
        Map<String, String> block = block();
        while (block.containsKey("")) {
            block = block();
        }
        return block;
    }

    List<JsonNode> entries(int count) throws IOException {
        var entries = new ArrayList<JsonNode>();
        while (entries.size() < count) {
            Map<String, String> event = event();
            if (!"position".equals(event.get("event"))) {
                assertThat(event).containsOnlyKeys("id", "data");
                JsonNode entry = Node.json(event.get("data"));
                assertThat(entry.get("id").asText()).isEqualTo(event.get("id"));
                entries.add(entry);
            }
        }
        return entries;
    }

    void assertEndsWith(int status, String cause) throws IOException {
        Map<String, String> last = event();
        assertThat(last).containsEntry("event", "problem");
        assertThat(Node.json(last.get("data")).get("status").asInt()).isEqualTo(status);
        assertThat(last.get("data")).contains(cause);
        assertThat(block()).isEmpty();
    }

    @Override
    public void close() throws IOException {
        response.body().close();
    }
}
