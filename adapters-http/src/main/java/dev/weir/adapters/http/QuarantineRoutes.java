package dev.weir.adapters.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.weir.application.QuarantineAdmin;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.internal.Text;
import dev.weir.domain.message.DeviceTime;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.domain.reading.Quarantine;
import dev.weir.domain.reading.QuarantineReason;
import dev.weir.domain.reading.Quarantined;
import dev.weir.domain.reading.Tally;
import dev.weir.support.formats.Json;
import dev.weir.support.formats.Times;
import dev.weir.support.web.HttpStatus;
import dev.weir.support.web.Problem;
import dev.weir.support.web.Reply;
import dev.weir.support.web.Request;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The routes under {@code /quarantine}. Each checks its request, and returns the blocking work. */
final class QuarantineRoutes {
    private final QuarantineAdmin quarantine;

    QuarantineRoutes(QuarantineAdmin quarantine) {
        this.quarantine = quarantine;
    }

    Supplier<Reply> list(Request request) {
        var paging = new Paging(request);
        DeviceId after = paging.afterDevice();
        Function<Quarantine.Group, String> cursor = group -> group.device().value();
        return () -> {
            List<Quarantine.Group> groups = quarantine.list(after, paging.limit());
            boolean full = groups.stream().map(cursor).distinct().count() == paging.limit();
            String next = full ? cursor.apply(groups.get(groups.size() - 1)) : null;
            return paging.page(groups, QuarantineRoutes::group, cursor, next);
        };
    }

    Supplier<Reply> read(Request request) {
        var paging = new Paging(request);
        DeviceId device = request.device();
        long after = paging.afterNumber();
        Function<Quarantine.Item, String> cursor = item -> Long.toString(item.number());
        return () -> {
            List<Quarantine.Item> items = quarantine.read(device, after, paging.limit());
            // Large payloads make a page short, so only an empty one is the last.
            String next = items.isEmpty() ? null : cursor.apply(items.get(items.size() - 1));
            return paging.page(items, QuarantineRoutes::item, cursor, next);
        };
    }

    Supplier<Reply> release(Request request) {
        Quarantine.Selection selection = selection(request);
        selection.requireReleasable();
        return () -> {
            Tally moved = quarantine.release(selection);
            return Reply.json(
                    HttpStatus.OK, Reply.object().put("stored", moved.stored()).put("duplicates", moved.duplicates()));
        };
    }

    Supplier<Reply> releaseAll(Request request) {
        DeviceId after = new Paging(request).afterDevice();
        QuarantineReason reason = reason(request);
        long upTo = upTo(request);
        String register = request.has("register") ? request.parameter("register") : "false";
        if (!"true".equals(register) && !"false".equals(register)) {
            throw Problem.badRequest("register must be true or false");
        }
        return () -> {
            QuarantineAdmin.Released done = quarantine.releaseAll(after, reason, upTo, "true".equals(register));
            Reply reply = Reply.json(
                    HttpStatus.OK,
                    Reply.object()
                            .put("devices", done.devices())
                            .put("registered", done.registered())
                            .put("stored", done.moved().stored())
                            .put("duplicates", done.moved().duplicates())
                            .put("kept", done.kept()));
            DeviceId next = done.next();
            return next == null ? reply : reply.followedBy(request.link("after", next.value()));
        };
    }

    Supplier<Reply> drop(Request request) {
        Quarantine.Selection selection = selection(request);
        return () -> Reply.json(HttpStatus.OK, Reply.object().put("dropped", quarantine.drop(selection)));
    }

    private static Quarantine.Selection selection(Request request) {
        return new Quarantine.Selection(request.device(), reason(request), upTo(request));
    }

    private static @Nullable QuarantineReason reason(Request request) {
        String text = unlessEmpty(request, "reason");
        return text == null ? null : reason(text);
    }

    private static long upTo(Request request) {
        unlessEmpty(request, "upTo");
        return request.number("upTo", 0, Long.MAX_VALUE, Long.MAX_VALUE);
    }

    /** An unset variable in a script must not widen what is dropped. */
    private static @Nullable String unlessEmpty(Request request, String name) {
        if (request.has(name) && request.parameter(name) == null) {
            throw Problem.badRequest(name + " is empty; leave it out to take all of the device's messages");
        }
        return request.parameter(name);
    }

    private static QuarantineReason reason(String text) {
        List<String> names =
                Stream.of(QuarantineReason.values()).map(StatusJson::nameOf).toList();
        if (!names.contains(text)) {
            throw Problem.badRequest("reason is " + Text.quote(text) + "; use one of " + String.join(", ", names));
        }
        return QuarantineReason.valueOf(text.toUpperCase(Locale.ROOT));
    }

    private static ObjectNode group(Quarantine.Group group) {
        return Reply.object()
                .put("device", group.device().value())
                .put("reason", StatusJson.nameOf(group.reason()))
                .put("detail", group.detail())
                .put("messages", group.messages())
                .put("lastNumber", group.lastNumber())
                .put("firstReceivedAt", Times.text(group.firstReceivedAtMs()))
                .put("lastReceivedAt", Times.text(group.lastReceivedAtMs()));
    }

    private static ObjectNode item(Quarantine.Item item) {
        Quarantined held = item.quarantined();
        Message message = held.arrival().message();
        ObjectNode json = Reply.object()
                .put("number", item.number())
                .put("reason", StatusJson.nameOf(held.reason()))
                .put("detail", held.detail())
                .put("receivedAt", Times.text(held.arrival().receivedAtMs()))
                .put("via", held.arrival().via())
                .put("messageId", message.messageId());
        DeviceTime time = message.deviceTime();
        if (time != null) {
            json.put("deviceTimeMs", time.epochMs());
            if (Times.isWritable(time.epochMs())) {
                json.put("deviceTime", Times.text(time));
            }
        }
        ObjectNode attributes = json.putObject("attributes");
        message.attributes().forEach(attributes::put);
        Payload payload = message.payload();
        json.put("contentType", payload.mediaType());
        String data = Json.embeddable(payload);
        return data == null
                ? json.put("data_base64", Base64.getEncoder().encodeToString(payload.bytes()))
                : json.putRawValue("data", new RawValue(data));
    }
}
