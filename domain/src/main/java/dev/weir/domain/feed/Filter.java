package dev.weir.domain.feed;

import static java.util.Objects.requireNonNull;

import dev.weir.domain.device.DevicePrefixes;
import org.jspecify.annotations.Nullable;

/**
 * Which entries a reader gets. A null subject or type matches all; any other must match exactly.
 *
 * @param devices what the subject must start with
 */
public record Filter(@Nullable String subject, @Nullable String type, DevicePrefixes devices) {

    public static final Filter ALL = new Filter(null, null);

    public Filter {
        requireNonNull(devices, "devices");
    }

    public Filter(@Nullable String subject, @Nullable String type) {
        this(subject, type, DevicePrefixes.ALL);
    }

    /** Returns the filter for this subject and type among the given devices. */
    public Filter confinedTo(DevicePrefixes prefixes) {
        return new Filter(subject, type, prefixes);
    }

    public boolean isConfined() {
        return !devices.isAll();
    }

    public boolean matches(Content content) {
        return (subject == null || subject.equals(content.subject()))
                && (type == null || type.equals(content.type()))
                && devices.covers(content.subject());
    }
}
