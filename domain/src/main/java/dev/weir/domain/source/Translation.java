package dev.weir.domain.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.domain.Internal;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.message.Attributes;
import dev.weir.domain.message.Fingerprint;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Turns one delivery into messages. It is pure, so the same call serves receiving, releasing from quarantine, and
 * trying a sample.
 *
 * @param messages in order. One that has a {@linkplain Message#defect defect} could not be mapped
 * @param ignored why, for each record that is no reading
 */
@Internal
public record Translation(List<Message> messages, List<String> ignored) {
    /** The attribute that holds the topic of a reading that came by MQTT. */
    public static final String TOPIC = "topic";

    /**
     * Maps a delivery of a source.
     *
     * @throws IllegalArgumentException if its topic, key or properties are too long to keep
     */
    public static Translation of(Source source, Delivery delivery, Context context) {
        String topic = delivery.topic();
        Optional<String> topicDevice =
                topic == null ? Optional.of("") : source.topic().match(topic);
        if (topicDevice.isEmpty()) {
            return new Translation(List.of(), List.of("the topic does not match " + source.topic()));
        }
        var mapper = new RecordMapper(source, delivery, topicDevice.get(), context);
        var messages = new ArrayList<Message>();
        var ignored = new ArrayList<String>();
        List<Mapped> records = read(source.format(), delivery, context.receivedAtMs);
        for (int i = 0; i < records.size(); i++) {
            if (records.get(i) instanceof Mapped.Ignored record) {
                ignored.add(record.why());
            } else {
                messages.add(mapper.message(records.get(i), i));
            }
        }
        return new Translation(messages, ignored);
    }

    /**
     * Returns the one reading that a delivery is when no source maps it.
     *
     * @throws IllegalArgumentException if its topic or key is too long
     */
    public static Message whole(DeviceId device, Delivery delivery, Fingerprint unique) {
        Message message = delivery.key().isEmpty() && delivery.time() == null
                ? Message.unidentified(device, unique, delivery.body())
                : Message.of(device, delivery.key(), delivery.time(), withTopic(delivery))
                        .decodedAs(delivery.body());
        return message.withAttributes(attributesOf(delivery)).withDefect(delivery.defect());
    }

    /** The same bytes at the same time on two topics are two readings. */
    private static Payload withTopic(Delivery delivery) {
        byte[] topic = (Objects.toString(delivery.topic(), "") + '\0').getBytes(UTF_8);
        byte[] body = delivery.body().sharedBytes();
        return Payload.sharing(
                "",
                ByteBuffer.allocate(topic.length + body.length)
                        .put(topic)
                        .put(body)
                        .array());
    }

    /** Returns what to map again for a message that could not be mapped. */
    public static Delivery deliveryOf(Message unmapped) {
        return UnmappedRecords.deliveryOf(unmapped);
    }

    static Attributes attributesOf(Delivery delivery) {
        String topic = delivery.topic();
        return topic == null ? Attributes.NONE : new Attributes(Map.of(TOPIC, topic));
    }

    private static List<Mapped> read(SourceFormat format, Delivery delivery, long receivedAtMs) {
        if (delivery.defect() != null) {
            return List.of(new Mapped.Unmappable(null, delivery, delivery.defect()));
        }
        try {
            return format.read(delivery, receivedAtMs);
        } catch (RuntimeException e) {
            String cause = e instanceof IllegalArgumentException ? "" + e.getMessage() : e.toString();
            return List.of(new Mapped.Unmappable(null, delivery, cause));
        }
    }

    /**
     * What is known of a delivery beside its contents.
     *
     * @param sender the device that logged in by itself, which may speak for no other; else null
     * @param unique differs for each delivery. It stands in for the identity of records that have none
     */
    public record Context(@Nullable DeviceId sender, long receivedAtMs, Fingerprint unique, int maxPayloadBytes) {}
}
