package dev.weir.domain.message;

import static java.util.Objects.requireNonNull;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.internal.Text;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * What a device sent. Make one with {@link #timed} or {@link #keyed}; the constructor is for storage adapters.
 *
 * @param messageId the device's sequence number or key, possibly empty; at most {@value #MAX_ID_BYTES} bytes
 * @param deviceTime the device's own clock, kept as given, however wrong; null if it gave none
 * @param attributes further facts to show in the feed entry, named as CloudEvents extensions are
 * @param defect why the transport could not decode the payload; such a message goes to quarantine
 */
public record Message(
        DeviceId device,
        IdentityKind kind,
        String messageId,
        @Nullable DeviceTime deviceTime,
        Fingerprint fingerprint,
        Payload payload,
        Attributes attributes,
        @Nullable String defect) {

    public static final int MAX_ID_BYTES = 255;
    private static final int MAX_DEFECT_CHARS = 250;

    public Message {
        requireNonNull(device, "device");
        requireNonNull(kind, "kind");
        requireNonNull(fingerprint, "fingerprint");
        requireNonNull(payload, "payload");
        requireNonNull(attributes, "attributes");
        Text.checkedLength("the message id", messageId, MAX_ID_BYTES);
        if (kind == IdentityKind.TIMED && deviceTime == null) {
            throw new IllegalArgumentException("a timed message needs a device time");
        }
        defect = defect == null ? null : Text.shorten(defect, MAX_DEFECT_CHARS);
    }

    /** Returns a message that is the same as another when device, time, id and payload all match. */
    public static Message timed(DeviceId device, String messageId, long deviceTimeMs, Payload payload) {
        return timed(device, messageId, DeviceTime.ofMillis(deviceTimeMs), payload);
    }

    public static Message timed(DeviceId device, String messageId, DeviceTime time, Payload payload) {
        return of(device, IdentityKind.TIMED, messageId, time, payload);
    }

    /** Returns a message that is the same as another when device, key and payload all match. */
    public static Message keyed(DeviceId device, String key, Payload payload) {
        return of(device, IdentityKind.KEYED, key, null, payload);
    }

    /** Returns a message whose resend cannot be recognised. No other message may be given the same fingerprint. */
    public static Message unidentified(DeviceId device, Fingerprint unique, Payload payload) {
        return new Message(device, IdentityKind.NONE, "", null, unique, payload, Attributes.NONE, null);
    }

    /**
     * Returns the message of a sender that may give a key, a time or both. It is keyed if there is a key, else timed.
     *
     * @param key empty for none
     * @throws IllegalArgumentException if there is neither
     */
    public static Message of(DeviceId device, String key, @Nullable DeviceTime time, Payload payload) {
        if (key.isEmpty() && time == null) {
            throw new IllegalArgumentException(
                    "a reading needs a key or a device time, so that a resend can be recognised");
        }
        return of(device, key.isEmpty() ? IdentityKind.TIMED : IdentityKind.KEYED, key, time, payload);
    }

    private static Message of(
            DeviceId device, IdentityKind kind, String id, @Nullable DeviceTime time, Payload payload) {
        Fingerprint fingerprint = Fingerprint.of(
                kind,
                requireNonNull(id, "the message id"),
                requireNonNull(payload, "payload").sharedBytes());
        return new Message(device, kind, id, time, fingerprint, payload, Attributes.NONE, null);
    }

    /** Returns the device time in whole milliseconds. */
    public OptionalLong deviceTimeMs() {
        return deviceTime == null ? OptionalLong.empty() : OptionalLong.of(deviceTime.epochMs());
    }

    public Message withDeviceTime(long timeMs) {
        return withDeviceTime(DeviceTime.ofMillis(timeMs));
    }

    public Message withDeviceTime(DeviceTime time) {
        return new Message(device, kind, messageId, time, fingerprint, payload, attributes, defect);
    }

    /**
     * Returns this message with a decoded form of its payload and the same identity, so that a resend is still
     * recognised after the decoder has changed.
     */
    public Message decodedAs(Payload decoded) {
        return new Message(device, kind, messageId, deviceTime, fingerprint, decoded, attributes, defect);
    }

    public Message withAttributes(Attributes newAttributes) {
        return new Message(device, kind, messageId, deviceTime, fingerprint, payload, newAttributes, defect);
    }

    public Message withDefect(@Nullable String why) {
        return new Message(device, kind, messageId, deviceTime, fingerprint, payload, attributes, why);
    }

    public Identity identity() {
        return new Identity(device, kind == IdentityKind.TIMED ? deviceTime : null, fingerprint);
    }

    /** Returns the size of its payload and attributes, by which pages and quarantine are limited. */
    public int size() {
        return payload.size() + attributes.size();
    }
}
