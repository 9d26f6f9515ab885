package dev.weir.client.bus;

import static java.nio.charset.StandardCharsets.UTF_8;

/** What a subscriber receives. Immutable. */
public final class Publication {
    private final byte[] topic;
    private final Body body;

    Publication(byte[] topic, Body body) {
        this.topic = topic;
        this.body = body;
    }

    /** Returns the topic, read as UTF-8. */
    public String topic() {
        return new String(topic, UTF_8);
    }

    /** Returns a copy of the first frame, where other publishers may put any bytes. */
    public byte[] topicBytes() {
        return topic.clone();
    }

    public Body body() {
        return body;
    }

    long memoryBytes() {
        return topic.length + body.memoryBytes();
    }

    @Override
    public String toString() {
        return topic() + ": " + body;
    }
}
