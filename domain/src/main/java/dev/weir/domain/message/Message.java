package dev.weir.domain.message;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.text.Text;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * What a device sent. Make one with {@link #timed} or {@link #keyed}; the constructor is for storage adapters.
 *
 * @param messageId the device's sequence number or key, possibly empty; at most {@value #MAX_ID_BYTES} bytes
 * @param deviceTimeMs the device's own clock, kept as given, however wrong
 * @param attributes further facts to show in the feed entry, named as CloudEvents extensions are
 * @param defect why the transport could not make sense of the payload; such a message goes to quarantine
 */
public record Message(
        DeviceId device,
        IdentityKind kind,
        String messageId,
        OptionalLong deviceTimeMs,
        Fingerprint fingerprint,
        Payload payload,
        Attributes attributes,
        @Nullable String defect) {

    public static final int MAX_ID_BYTES = 255;
    private static final int MAX_DEFECT_CHARS = 250;

    public Message {
        Text.checkedLength("the message id", messageId, MAX_ID_BYTES);
        if (kind == IdentityKind.TIMED && deviceTimeMs.isEmpty()) {
            throw new IllegalArgumentException("a timed message needs a device time");
        }
        defect = defect == null ? null : Text.shorten(defect, MAX_DEFECT_CHARS);
    }

    /** Returns a message that is the same as another when device, time, id and payload all match. */
    public static Message timed(DeviceId device, String messageId, long deviceTimeMs, Payload payload) {
        return of(device, IdentityKind.TIMED, messageId, OptionalLong.of(deviceTimeMs), payload);
    }

    /** Returns a message that is the same as another when device, key and payload all match. */
    public static Message keyed(DeviceId device, String key, Payload payload) {
        return of(device, IdentityKind.KEYED, key, OptionalLong.empty(), payload);
    }

    private static Message of(DeviceId device, IdentityKind kind, String id, OptionalLong timeMs, Payload payload) {
        Fingerprint fingerprint = Fingerprint.of(kind, id, payload.bytes());
        return new Message(device, kind, id, timeMs, fingerprint, payload, Attributes.NONE, null);
    }

    public Message withDeviceTime(long timeMs) {
        return new Message(device, kind, messageId, OptionalLong.of(timeMs), fingerprint, payload, attributes, defect);
    }

    /**
     * Returns this message with a decoded form of its payload and the same identity, so that a resend is still
     * recognised after the decoder has changed.
     */
    public Message decodedAs(Payload decoded) {
        return new Message(device, kind, messageId, deviceTimeMs, fingerprint, decoded, attributes, defect);
    }

    public Message withAttributes(Attributes newAttributes) {
        return new Message(device, kind, messageId, deviceTimeMs, fingerprint, payload, newAttributes, defect);
    }

    public Message withDefect(@Nullable String why) {
        return new Message(device, kind, messageId, deviceTimeMs, fingerprint, payload, attributes, why);
    }

    public Identity identity() {
        return new Identity(device, kind == IdentityKind.TIMED ? deviceTimeMs : OptionalLong.empty(), fingerprint);
    }
}
