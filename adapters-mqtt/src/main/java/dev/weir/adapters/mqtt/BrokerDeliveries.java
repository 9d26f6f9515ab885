package dev.weir.adapters.mqtt;

import static java.util.Objects.requireNonNull;

import dev.weir.domain.Internal;
import dev.weir.domain.internal.Text;
import dev.weir.domain.message.Payload;
import dev.weir.domain.source.Delivery;
import dev.weir.domain.time.TimeSource;
import io.netty.buffer.ByteBufUtil;
import io.netty.handler.codec.mqtt.MqttPublishMessage;

/** Reads a broker's PUBLISH as the endpoint reads a device's. A broker would resend one that is refused, so none is. */
@Internal
public final class BrokerDeliveries {
    private static final int MAX_KEPT_TOPIC_CHARS = 1000;

    private BrokerDeliveries() {}

    public static Delivery of(MqttPublishMessage packet, TimeSource clock) {
        try {
            return Publications.deliveryOf(packet, clock);
        } catch (Failure e) {
            Payload body = Payload.sharing("", ByteBufUtil.getBytes(packet.payload()));
            return setAside(Delivery.of(body).withTopic(packet.variableHeader().topicName()), "" + e.getMessage());
        }
    }

    /** Returns the delivery in a form that quarantine always takes: with a defect, and a topic that is not too long. */
    public static Delivery setAside(Delivery delivery, String why) {
        String topic = Text.shorten(requireNonNull(delivery.topic()), MAX_KEPT_TOPIC_CHARS);
        return delivery.withTopic(topic).withDefect(why);
    }
}
