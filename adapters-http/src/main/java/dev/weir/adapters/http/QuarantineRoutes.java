package dev.weir.adapters.http;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.weir.application.QuarantineDesk;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.domain.quarantine.Quarantine;
import dev.weir.domain.quarantine.Quarantined;
import dev.weir.domain.tally.Tally;
import io.undertow.util.StatusCodes;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The routes under {@code /quarantine}. They block. */
final class QuarantineRoutes {
    private final QuarantineDesk desk;

    QuarantineRoutes(QuarantineDesk desk) {
        this.desk = desk;
    }

    Reply list(Request request) {
        var paging = new Paging(request);
        List<Quarantine.Group> page = desk.list(paging.afterDevice(), paging.limit());
        ArrayNode items =
                Reply.array().addAll(page.stream().map(QuarantineRoutes::group).toList());
        return page.stream().map(Quarantine.Group::device).distinct().count() < paging.limit()
                ? paging.last(items)
                : paging.followed(items, page.get(page.size() - 1).device().value());
    }

    Reply read(Request request) {
        var paging = new Paging(request);
        List<Quarantine.Item> page = desk.read(request.device(), paging.afterNumber(), paging.limit());
        ArrayNode items =
                Reply.array().addAll(page.stream().map(QuarantineRoutes::item).toList());
        // Large payloads make a page short, so only an empty one is the last.
        return page.isEmpty()
                ? paging.last(items)
                : paging.followed(items, Long.toString(page.get(page.size() - 1).number()));
    }

    Reply release(Request request) {
        Tally moved = desk.release(request.device());
        return Reply.json(
                StatusCodes.OK, Reply.object().put("stored", moved.stored()).put("duplicates", moved.duplicates()));
    }

    Reply drop(Request request) {
        return Reply.json(StatusCodes.OK, Reply.object().put("dropped", desk.drop(request.device())));
    }

    private static ObjectNode group(Quarantine.Group group) {
        return Reply.object()
                .put("device", group.device().value())
                .put("reason", group.reason().name().toLowerCase(Locale.ROOT))
                .put("detail", group.detail())
                .put("messages", group.messages())
                .put(
                        "firstReceivedAt",
                        Instant.ofEpochMilli(group.firstReceivedAtMs()).toString())
                .put(
                        "lastReceivedAt",
                        Instant.ofEpochMilli(group.lastReceivedAtMs()).toString());
    }

    private static ObjectNode item(Quarantine.Item item) {
        Quarantined held = item.quarantined();
        Message message = held.arrival().message();
        ObjectNode json = Reply.object()
                .put("number", item.number())
                .put("reason", held.reason().name().toLowerCase(Locale.ROOT))
                .put("detail", held.detail())
                .put(
                        "receivedAt",
                        Instant.ofEpochMilli(held.arrival().receivedAtMs()).toString())
                .put("messageId", message.messageId());
        message.deviceTimeMs().ifPresent(timeMs -> json.put("deviceTimeMs", timeMs));
        ObjectNode attributes = json.putObject("attributes");
        message.attributes().values().forEach(attributes::put);
        Payload payload = message.payload();
        json.put("contentType", payload.mediaType());
        String data = payload.isLabelledJson() ? validJson(payload.bytes()) : null;
        return data == null
                ? json.put("data_base64", Base64.getEncoder().encodeToString(payload.bytes()))
                : json.putRawValue("data", new RawValue(data));
    }

    private static @Nullable String validJson(byte[] bytes) {
        try {
            return JsonReader.read(bytes, JsonReader::source);
        } catch (Problem notJson) {
            return null;
        }
    }
}
