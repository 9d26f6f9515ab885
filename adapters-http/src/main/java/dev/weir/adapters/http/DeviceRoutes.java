package dev.weir.adapters.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.weir.application.DeviceSearch;
import dev.weir.application.Devices;
import dev.weir.application.Monitoring;
import dev.weir.domain.device.Device;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.device.DeviceRegistry;
import dev.weir.domain.time.TimeSource;
import dev.weir.support.formats.Durations;
import dev.weir.support.formats.Times;
import dev.weir.support.web.Headers;
import dev.weir.support.web.HttpStatus;
import dev.weir.support.web.Period;
import dev.weir.support.web.Problem;
import dev.weir.support.web.Reply;
import dev.weir.support.web.Request;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Supplier;

/** The routes under {@code /devices} that manage the registry. Each checks its request, and returns the blocking work. */
final class DeviceRoutes {
    private final Devices devices;
    private final Monitoring monitoring;
    private final TimeSource time;

    DeviceRoutes(Devices devices, Monitoring monitoring, TimeSource time) {
        this.time = time;
        this.monitoring = monitoring;
        this.devices = devices;
    }

    Supplier<Reply> list(Request request) {
        var paging = new Paging(request);
        String text = Objects.requireNonNullElse(request.parameter("q"), "");
        DeviceId after = paging.afterDevice();
        Duration silentFor = request.has("silentFor")
                ? Durations.parse(Objects.requireNonNullElse(request.parameter("silentFor"), ""))
                : null;
        return () -> {
            DeviceSearch search = silentFor == null
                    ? devices.search(text, after, paging.limit())
                    : Problem.checkingInput(() -> devices.searchSilent(silentFor, text, after, paging.limit()));
            DeviceId next = search.resumeAfter();
            return paging.page(
                    search.found(),
                    device -> json(device, search),
                    device -> device.id().value(),
                    next == null ? null : next.value());
        };
    }

    Supplier<Reply> show(Request request) {
        DeviceId id = request.device();
        return () -> devices.find(id)
                .map(device -> Reply.json(HttpStatus.OK, json(device)))
                .orElseThrow(() -> Problem.notFound("device " + id + " is not registered"));
    }

    Supplier<Reply> save(Request request, byte[] body) {
        DeviceId id = request.device();
        var patch = new DevicePatch(id, body);
        if (request.header(Headers.IF_NONE_MATCH) != null) {
            throw Problem.badRequest("this route does not take If-None-Match");
        }
        String condition = request.header(Headers.IF_MATCH);
        if (condition == null) {
            return () -> {
                DeviceRegistry.Saved saved = devices.save(id, patch);
                return saved(saved.created() ? HttpStatus.CREATED : HttpStatus.OK, saved.device(), patch);
            };
        }
        if (!condition.equals("*")) {
            throw new Problem(HttpStatus.PRECONDITION_FAILED, "a device has no ETag, so If-Match takes only *");
        }
        return () -> devices.change(id, patch)
                .map(device -> saved(HttpStatus.OK, device, patch))
                .orElseThrow(() -> new Problem(HttpStatus.PRECONDITION_FAILED, "device " + id + " no longer exists"));
    }

    private Reply saved(int status, Device device, DevicePatch patch) {
        String secret = patch.generatedSecret();
        return Reply.json(status, secret == null ? json(device) : json(device).put("secret", secret));
    }

    Supplier<Reply> erase(Request request) {
        DeviceId id = request.device();
        return () -> {
            devices.erase(id);
            return Reply.empty(HttpStatus.ACCEPTED);
        };
    }

    Supplier<Reply> deleteReadings(Request request) {
        DeviceId id = request.device();
        Period period = Period.exact(request, time.wallMs());
        return () -> {
            devices.deleteReadings(id, period.firstMs(), period.lastMs());
            return Reply.empty(HttpStatus.ACCEPTED);
        };
    }

    private ObjectNode json(Device device, DeviceSearch search) {
        Long sinceMs = search.silentSinceMs().get(device.id());
        return sinceMs == null ? json(device) : json(device).put("lastReceivedAt", Times.text(sinceMs));
    }

    private ObjectNode json(Device device) {
        return Reply.object()
                .put("id", device.id().value())
                .put("name", device.name())
                .put("enabled", device.enabled())
                .put("hasSecret", device.secret() != null)
                .put("via", device.via())
                .put("minIntervalMs", device.minIntervalMs())
                .putRawValue("attributes", new RawValue(device.attributesJson()))
                .put("registeredAt", Times.text(device.registeredAtMs()))
                .set(
                        "activity",
                        monitoring
                                .activity(device.id())
                                .map(ActivityRoutes::json)
                                .orElse(null));
    }
}
