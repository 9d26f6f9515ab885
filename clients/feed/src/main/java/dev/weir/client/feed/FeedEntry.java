package dev.weir.client.feed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One entry of a feed: a CloudEvent. */
public final class FeedEntry {
    private final Map<String, String> members;
    private final @Nullable String jsonData;
    private final String json;

    FeedEntry(Map<String, String> members, @Nullable String jsonData, String json) {
        this.members = members;
        this.jsonData = jsonData;
        this.json = json;
    }

    /** Returns the entry's id, which is also the cursor just after it. */
    public String id() {
        return requireNonNull(members.get("id"));
    }

    public String type() {
        return requireNonNull(members.get("type"));
    }

    /** Returns when it was appended to the feed. */
    public Instant time() {
        return Instant.parse(requireNonNull(members.get("time")));
    }

    /** Returns what it is about, such as a device. Each entry of a state feed has a subject. */
    public Optional<String> subject() {
        return attribute("subject");
    }

    /** Tells whether it says that its subject was deleted. */
    public boolean isTombstone() {
        return "DELETE".equals(members.get("method"));
    }

    /** Returns any attribute as text, such as {@code devicetime} or {@code datacontenttype}. */
    public Optional<String> attribute(String name) {
        return Optional.ofNullable(members.get(name));
    }

    /** Returns the payload, which is empty if there is none. JSON comes as it was written, with its numbers untouched. */
    public byte[] data() {
        return jsonData != null
                ? jsonData.getBytes(UTF_8)
                : Base64.getDecoder().decode(members.getOrDefault("data_base64", ""));
    }

    /** Returns the whole entry as JSON, on one line. */
    public String json() {
        // In valid JSON a line break can only be white space.
        return json.replace('\n', ' ').replace('\r', ' ');
    }

    @Override
    public String toString() {
        return json();
    }
}
