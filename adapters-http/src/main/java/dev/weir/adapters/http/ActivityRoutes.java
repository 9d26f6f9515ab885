package dev.weir.adapters.http;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.application.Monitoring;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.monitoring.Activity;
import dev.weir.domain.monitoring.Ranking;
import dev.weir.domain.monitoring.Refusal;
import dev.weir.domain.monitoring.Standings;
import dev.weir.support.formats.Times;
import dev.weir.support.web.HttpStatus;
import dev.weir.support.web.Problem;
import dev.weir.support.web.Reply;
import dev.weir.support.web.Request;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;

/** What this node has seen devices do, registered or not. */
final class ActivityRoutes {
    private final Monitoring monitoring;

    ActivityRoutes(Monitoring monitoring) {
        this.monitoring = monitoring;
    }

    Supplier<Reply> rankings(Request request) {
        int limit = request.limit(Paging.DEFAULT_LIMIT);
        return () -> rankings(limit);
    }

    private Reply rankings(int limit) {
        ObjectNode json = Reply.object().put("watched", monitoring.watchedDevices());
        for (Ranking ranking : Ranking.values()) {
            Standings standings = monitoring.rank(ranking, limit);
            ArrayNode leaders = json.putObject(nameOf(ranking))
                    .put("matching", standings.matching())
                    .putArray("devices");
            standings.leaders().forEach(activity -> leaders.add(json(activity)));
        }
        List<Refusal> refusals = monitoring.refusals();
        json.putObject("refused")
                .put("matching", refusals.size())
                .putArray("devices")
                .addAll(refusals.stream().limit(limit).map(ActivityRoutes::json).toList());
        return Reply.json(HttpStatus.OK, json);
    }

    Supplier<Reply> show(Request request) {
        DeviceId id = request.device();
        return () -> monitoring
                .activity(id)
                .map(activity -> Reply.json(HttpStatus.OK, json(activity)))
                .orElseThrow(() -> Problem.notFound("this node has had no message from " + id + " since it started"));
    }

    static ObjectNode json(Activity activity) {
        OptionalLong offsetMs = activity.clockOffsetMs();
        return Reply.object()
                .put("device", activity.device().value())
                .put("lastSeenAt", Times.text(activity.lastSeenAtMs()))
                .put("messages", activity.messages())
                .put("resends", activity.resends())
                .put("turnedAway", activity.turnedAway())
                .put("clockOffsetMs", offsetMs.isPresent() ? Long.valueOf(offsetMs.getAsLong()) : null)
                .put("silent", activity.silent());
    }

    private static ObjectNode json(Refusal refusal) {
        return Reply.object()
                .put("device", refusal.device().value())
                .put("reason", StatusJson.nameOf(refusal.reason()))
                .put("at", Times.text(refusal.atMs()))
                .put("times", refusal.times());
    }

    private static String nameOf(Ranking ranking) {
        return switch (ranking) {
            case NOISIEST -> "noisiest";
            case RESENDING -> "resending";
            case SILENT -> "silent";
            case CLOCK_OFF -> "clockOff";
        };
    }
}
