package dev.weir.adapters.http;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.weir.application.Devices;
import dev.weir.application.Monitoring;
import dev.weir.domain.device.Device;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.device.DeviceRegistry;
import io.undertow.util.StatusCodes;
import java.time.Instant;

/** The routes under {@code /devices} that manage the registry. They block. */
final class DeviceRoutes {
    private final Devices devices;
    private final Monitoring monitoring;

    DeviceRoutes(Devices devices, Monitoring monitoring) {
        this.monitoring = monitoring;
        this.devices = devices;
    }

    Reply list(Request request) {
        var paging = new Paging(request);
        DeviceSearch search = DeviceSearch.run(devices, paging.search(), paging.afterDevice(), paging.limit());
        ArrayNode items =
                Reply.array().addAll(search.found().stream().map(this::json).toList());
        DeviceId resumeAfter = search.resumeAfter();
        return resumeAfter == null ? paging.last(items) : paging.followed(items, resumeAfter.value());
    }

    Reply show(Request request) {
        DeviceId id = request.device();
        return devices.find(id)
                .map(device -> Reply.json(StatusCodes.OK, json(device)))
                .orElseGet(() -> Reply.problem(StatusCodes.NOT_FOUND, "device " + id + " is not registered"));
    }

    Reply save(Request request, byte[] body) {
        DeviceId id = request.device();
        DeviceRegistry.Saved saved = devices.save(id, DevicePatch.parse(id, body));
        return Reply.json(saved.created() ? StatusCodes.CREATED : StatusCodes.OK, json(saved.device()));
    }

    Reply erase(Request request) {
        devices.erase(request.device());
        return Reply.empty(StatusCodes.ACCEPTED);
    }

    private ObjectNode json(Device device) {
        return Reply.object()
                .put("id", device.id().value())
                .put("name", device.name())
                .put("enabled", device.enabled())
                .put("hasSecret", device.secret() != null)
                .put("minIntervalMs", device.minIntervalMs())
                .putRawValue("attributes", new RawValue(device.attributesJson()))
                .put(
                        "registeredAt",
                        Instant.ofEpochMilli(device.registeredAtMs()).toString())
                .set(
                        "activity",
                        monitoring
                                .activity(device.id())
                                .map(ActivityRoutes::json)
                                .orElse(null));
    }
}
