package dev.weir.domain.device;

import dev.weir.domain.internal.Text;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The devices whose ids start with one of some prefixes, such as a customer's. A prefix is exact, as an id is: it has no
 * wildcards, and {@code acme} covers {@code acme2/meter} too, which {@code acme/} does not.
 */
public final class DevicePrefixes {
    public static final int MAX_PREFIXES = 100;

    /** No restriction. No list of prefixes gives it, so that an empty setting cannot open every device. */
    public static final DevicePrefixes ALL = new DevicePrefixes(List.of());

    private final List<String> values;

    private DevicePrefixes(List<String> values) {
        this.values = values;
    }

    public static DevicePrefixes of(String... prefixes) {
        return of(List.of(prefixes));
    }

    /** Takes 1 to {@value #MAX_PREFIXES} prefixes, each of 1 to {@value DeviceId#MAX_BYTES} bytes of UTF-8. */
    public static DevicePrefixes of(Collection<String> prefixes) {
        List<String> distinct = prefixes.stream().distinct().sorted().toList();
        if (distinct.isEmpty() || distinct.size() > MAX_PREFIXES) {
            throw new IllegalArgumentException(
                    "devices takes from 1 to " + MAX_PREFIXES + " prefixes; this has " + distinct.size());
        }
        for (String prefix : distinct) {
            if (Text.checkedLength("a device prefix", prefix, DeviceId.MAX_BYTES) == 0) {
                throw new IllegalArgumentException("a device prefix is empty, and would cover every device");
            }
        }
        return new DevicePrefixes(distinct);
    }

    /** Returns the prefixes in order: none for {@link #ALL}. */
    public List<String> values() {
        return values;
    }

    public boolean isAll() {
        return values.isEmpty();
    }

    /** Tells whether the id is among these. Only {@link #ALL} covers null, which is an entry without a subject. */
    public boolean covers(@Nullable String id) {
        return isAll() || (id != null && values.stream().anyMatch(id::startsWith));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DevicePrefixes prefixes && values.equals(prefixes.values);
    }

    @Override
    public int hashCode() {
        return values.hashCode();
    }

    @Override
    public String toString() {
        return isAll()
                ? "all devices"
                : values.stream().map(Text::quote).toList().toString();
    }
}
