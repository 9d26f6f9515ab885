package dev.weir.domain.device;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.domain.internal.Text;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A device's name. Ids are exact: case, spaces and leading zeros all count. They sort as their UTF-8 bytes do.
 *
 * @param value 1 to {@value #MAX_BYTES} bytes of UTF-8
 */
public record DeviceId(String value) implements Comparable<DeviceId> {

    public static final int MAX_BYTES = 128;

    /**
     * The id under which staged bytes are quarantined when they are too damaged to name their device. No device may use
     * it.
     */
    public static final DeviceId DAMAGED = new DeviceId("weir:damaged");

    private static final String SOURCE_PREFIX = "weir:source:";

    public DeviceId {
        if (Text.checkedLength("the device id", value, MAX_BYTES) == 0) {
            throw new IllegalArgumentException("the device id is empty");
        }
    }

    public static DeviceId of(String value) {
        return new DeviceId(value);
    }

    /** Returns the id under which a source's records wait in quarantine if their device is not known. */
    public static DeviceId ofSource(String name) {
        return new DeviceId(SOURCE_PREFIX + name);
    }

    /** Tells whether quarantine lists items under this id, so that no device may use it. */
    public boolean isReserved() {
        return equals(DAMAGED) || value.startsWith(SOURCE_PREFIX);
    }

    // Each reading is looked up by its id several times, and a record's own two methods are slow until fully compiled.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DeviceId that && value.equals(that.value);
    }

    @Override
    public int hashCode() {
        return value.hashCode();
    }

    @Override
    public int compareTo(DeviceId other) {
        return Arrays.compareUnsigned(value.getBytes(UTF_8), other.value.getBytes(UTF_8));
    }

    /** Returns the id quoted for messages and logs; {@link #value} is the id itself. */
    @Override
    public String toString() {
        return Text.quote(value);
    }
}
