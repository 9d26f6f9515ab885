package dev.weir.domain.feed;

import static java.util.Objects.requireNonNull;

import dev.weir.domain.device.DevicePrefixes;
import java.util.Set;

/**
 * What a token, or a user of a host application, may do.
 *
 * @param read the feeds that it reads. With {@code devices} and none named, these are the three built-in feeds
 * @param append the feeds that it appends to
 * @param devices unless {@link DevicePrefixes#ALL}, it confines the built-in feeds to these devices, and opens their
 *     history and series. Other feeds are not about devices, and are read whole
 * @param monitor whether it reads the status and the metrics
 */
public record Scope(Set<FeedName> read, Set<FeedName> append, DevicePrefixes devices, boolean monitor) {
    public static final Scope NONE = ofFeeds(Set.of(), Set.of());
    public static final Scope MONITOR = new Scope(Set.of(), Set.of(), DevicePrefixes.ALL, true);

    public Scope {
        requireNonNull(devices, "devices");
        read = read.isEmpty() && !devices.isAll()
                ? Set.of(FeedName.READINGS, FeedName.LATEST, FeedName.DEVICES)
                : Set.copyOf(read);
        append = Set.copyOf(append);
    }

    public static Scope ofFeeds(Set<FeedName> read, Set<FeedName> append) {
        return new Scope(read, append, DevicePrefixes.ALL, false);
    }

    /** Returns a customer's scope: the built-in feeds, history and series, of the devices with these prefixes. */
    public static Scope ofDevices(String... prefixes) {
        return new Scope(Set.of(), Set.of(), DevicePrefixes.of(prefixes), false);
    }
}
