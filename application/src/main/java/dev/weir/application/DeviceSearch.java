package dev.weir.application;

import dev.weir.domain.device.Device;
import dev.weir.domain.device.DeviceId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One page of a search through the registry for a part of an id or name, in any case.
 *
 * @param resumeAfter null once the registry's end is reached
 * @param silentSinceMs in a search for silent devices, when the newest reading of each one was received; else empty
 */
public record DeviceSearch(List<Device> found, @Nullable DeviceId resumeAfter, Map<DeviceId, Long> silentSinceMs) {
    private static final int MAX_EXAMINED = 20_000;
    // A device may have 8 KiB of attributes, so neither a query nor a result holds many of those.
    private static final int DEVICES_PER_QUERY = 200;
    private static final int MAX_FOUND_CHARS = 1024 * 1024;

    /**
     * @param silentAmong returns those of the devices that are silent, and since when; null to find the others too
     */
    static DeviceSearch run(
            Devices devices,
            String text,
            @Nullable Function<List<DeviceId>, Map<DeviceId, Long>> silentAmong,
            @Nullable DeviceId after,
            int limit) {
        String wanted = text.toLowerCase(Locale.ROOT);
        int stride = wanted.isEmpty() && silentAmong == null ? Math.min(limit, DEVICES_PER_QUERY) : DEVICES_PER_QUERY;
        var found = new ArrayList<Device>();
        var silentSinceMs = new HashMap<DeviceId, Long>();
        int foundChars = 0;
        DeviceId last = after;
        for (int examined = 0; examined < MAX_EXAMINED; examined += stride) {
            List<Device> page = devices.list(last, stride);
            List<Device> named = page.stream()
                    .filter(device -> contains(device.id().value(), wanted) || contains(device.name(), wanted))
                    .toList();
            Map<DeviceId, Long> silent = silentAmong == null || named.isEmpty()
                    ? Map.of()
                    : silentAmong.apply(named.stream().map(Device::id).toList());
            for (Device device : named) {
                Long sinceMs = silent.get(device.id());
                if (sinceMs != null) {
                    silentSinceMs.put(device.id(), sinceMs);
                } else if (silentAmong != null) {
                    continue;
                }
                found.add(device);
                foundChars += device.attributesJson().length();
                if (found.size() == limit || foundChars >= MAX_FOUND_CHARS) {
                    return new DeviceSearch(found, device.id(), silentSinceMs);
                }
            }
            if (page.size() < stride) {
                return new DeviceSearch(found, null, silentSinceMs);
            }
            last = page.get(stride - 1).id();
        }
        return new DeviceSearch(found, last, silentSinceMs);
    }

    private static boolean contains(@Nullable String text, String wanted) {
        return text != null && text.toLowerCase(Locale.ROOT).contains(wanted);
    }
}
