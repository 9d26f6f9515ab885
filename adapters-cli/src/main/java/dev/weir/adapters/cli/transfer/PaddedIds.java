package dev.weir.adapters.cli.transfer;

import dev.weir.application.Devices;
import dev.weir.domain.device.Device;
import dev.weir.domain.device.DeviceId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Notices that a file has device 4217 where the registry has 004217, since spreadsheets drop leading zeros. */
final class PaddedIds {
    private static final int MAX_IDS = 100_000;
    private static final int PAGE = 1000;
    private static final Pattern PADDED = Pattern.compile("0+(\\d+)");

    private final Map<String, DeviceId> byDigits = new HashMap<>();

    /** Reads the registry as it is before the import. Ids sort as text, so those that begin with a zero are together. */
    PaddedIds(Devices devices) {
        DeviceId after = DeviceId.of("0");
        for (int read = 0; read < MAX_IDS && after.value().startsWith("0"); read += PAGE) {
            List<Device> page = devices.list(after, PAGE);
            if (page.isEmpty()) {
                break;
            }
            var found = new HashMap<DeviceId, DeviceId>();
            for (Device device : page) {
                Matcher padded = PADDED.matcher(device.id().value());
                if (padded.matches()) {
                    found.put(DeviceId.of(padded.group(1)), device.id());
                }
            }
            found.keySet().removeAll(devices.findAll(Set.copyOf(found.keySet())).keySet());
            found.forEach((digits, id) -> byDigits.put(digits.value(), id));
            after = page.get(page.size() - 1).id();
        }
    }

    /** Returns the registered device whose id is this unregistered one with leading zeros. */
    Optional<DeviceId> paddedFormOf(DeviceId id) {
        return Optional.ofNullable(byDigits.get(id.value()));
    }
}
