package dev.weir.adapters.mqtt;

import dev.weir.domain.internal.Text;
import io.netty.handler.codec.mqtt.MqttConnectMessage;
import io.netty.handler.codec.mqtt.MqttConnectReturnCode;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttMessageBuilders;
import io.netty.handler.codec.mqtt.MqttMessageType;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttProperties.IntegerProperty;
import io.netty.handler.codec.mqtt.MqttProperties.StringProperty;
import io.netty.handler.codec.mqtt.MqttQoS;
import io.netty.handler.codec.mqtt.MqttSubscribeMessage;
import io.netty.handler.codec.mqtt.MqttTopicSubscription;
import io.netty.handler.codec.mqtt.MqttUnsubscribeMessage;
import io.netty.handler.codec.mqtt.MqttVersion;
import java.util.UUID;

/**
 * Writes the server's packets for one client.
 *
 * @param explains whether the client takes packets that are large enough for the text of an error
 */
record Answers(MqttVersion version, boolean explains) {
    /** For a client whose version is not known yet. */
    static final Answers BEFORE_CONNECT = new Answers(MqttVersion.MQTT_3_1_1, false);

    private static final int MAX_REASON_CHARS = 250;
    private static final int MAX_ERROR_PACKET_BYTES = 1024;

    static Answers to(MqttConnectMessage connect) {
        var header = connect.variableHeader();
        boolean small =
                header.properties().getProperty(MqttProperties.MAXIMUM_PACKET_SIZE) instanceof IntegerProperty limit
                        && Integer.compareUnsigned(limit.value(), MAX_ERROR_PACKET_BYTES) < 0;
        return new Answers(MqttVersion.fromProtocolNameAndLevel(header.name(), (byte) header.version()), !small);
    }

    /** Returns a PUBACK, PUBREC or PUBCOMP that says "success". It is the same four bytes in each version. */
    static byte[] ack(MqttMessageType type, int packetId) {
        return new byte[] {(byte) (type.value() << 4), 2, (byte) (packetId >> 8), (byte) packetId};
    }

    byte[] pingResponse() {
        return encode(MqttMessage.PINGRESP);
    }

    /**
     * Tells each client that asks to resume a session that it is present. Otherwise an MQTT 5 client would discard its
     * unacknowledged publications whenever Weir has restarted, or another node answers.
     */
    byte[] connected(MqttConnectMessage connect, int maxPacketBytes) {
        boolean anonymous = connect.payload().clientIdentifier().isEmpty();
        var properties = new MqttProperties();
        properties.add(new IntegerProperty(MqttProperties.RECEIVE_MAXIMUM, InFlight.MAX_PACKETS));
        properties.add(new IntegerProperty(MqttProperties.MAXIMUM_PACKET_SIZE, maxPacketBytes));
        if (anonymous) {
            properties.add(new StringProperty(
                    MqttProperties.ASSIGNED_CLIENT_IDENTIFIER, UUID.randomUUID().toString()));
        }
        boolean resumes = !connect.variableHeader().isCleanSession() && !anonymous;
        return encode(MqttMessageBuilders.connAck()
                .returnCode(MqttConnectReturnCode.CONNECTION_ACCEPTED)
                .sessionPresent(resumes && version != MqttVersion.MQTT_3_1)
                .properties(properties)
                .build());
    }

    byte[] subscribed(MqttSubscribeMessage request) throws Failure {
        MqttQoS[] granted = request.payload().topicSubscriptions().stream()
                .map(MqttTopicSubscription::qualityOfService)
                .toArray(MqttQoS[]::new);
        requireFilters(granted.length);
        return encode(MqttMessageBuilders.subAck()
                .packetId(request.variableHeader().messageId())
                .addGrantedQoses(granted)
                .build());
    }

    byte[] unsubscribed(MqttUnsubscribeMessage request) throws Failure {
        int count = request.payload().topics().size();
        requireFilters(count);
        var answer =
                MqttMessageBuilders.unsubAck().packetId(request.variableHeader().messageId());
        // Netty 4.1 would write reason codes for the older versions too, which have none.
        for (int i = 0; i < count && version == MqttVersion.MQTT_5; i++) {
            answer.addReasonCode((short) 0);
        }
        return encode(answer.build());
    }

    /** Returns the CONNACK that refuses a client, or nothing if the failure has none. */
    byte[] refused(Failure failure) {
        byte code = version == MqttVersion.MQTT_5 ? failure.code().connAck5 : failure.code().connAck3;
        return code == 0
                ? new byte[0]
                : encode(MqttMessageBuilders.connAck()
                        .returnCode(MqttConnectReturnCode.valueOf(code))
                        .properties(reason(failure))
                        .build());
    }

    /** Returns the DISCONNECT for a client that has logged in. Before MQTT 5 there is none. */
    byte[] disconnected(Failure failure) {
        byte code = version == MqttVersion.MQTT_5 ? failure.code().disconnect5 : 0;
        return code == 0
                ? new byte[0]
                : encode(MqttMessageBuilders.disconnect()
                        .reasonCode(code)
                        .properties(reason(failure))
                        .build());
    }

    private MqttProperties reason(Failure failure) {
        var properties = new MqttProperties();
        if (explains) {
            properties.add(new StringProperty(
                    MqttProperties.REASON_STRING, Text.shorten(Text.escape(failure.text()), MAX_REASON_CHARS)));
        }
        return properties;
    }

    private static void requireFilters(int count) throws Failure {
        if (count == 0) {
            throw new Failure(Failure.Code.PROTOCOL_ERROR, "the packet has no topic filter");
        }
    }

    private byte[] encode(MqttMessage message) {
        return PacketCodec.encode(message, version);
    }
}
