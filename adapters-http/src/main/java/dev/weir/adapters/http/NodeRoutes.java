package dev.weir.adapters.http;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.application.Health;
import dev.weir.application.Role;
import dev.weir.application.Status;
import dev.weir.application.Weir;
import dev.weir.domain.admission.Pressure;
import dev.weir.domain.tally.Tally;
import io.undertow.util.StatusCodes;
import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;

/** What a node says of itself. */
final class NodeRoutes {
    private final Weir weir;
    private final AdminToken adminToken;

    NodeRoutes(Weir weir, AdminToken adminToken) {
        this.weir = weir;
        this.adminToken = adminToken;
    }

    /** Answers from memory. Anyone may ask, so the causes, which can name hosts and files, need the admin token. */
    CompletableFuture<Reply> health(Request request) {
        Health health = weir.health();
        if (!health.isHealthy()) {
            throw Problem.unavailable(
                    adminToken.isShownBy(request)
                            ? String.join("; ", health.problems())
                            : "this node cannot do its roles; ask with the admin token to see why");
        }
        return CompletableFuture.completedFuture(
                Reply.json(StatusCodes.OK, Reply.object().put("status", "ok")));
    }

    /** Blocks. */
    Reply status() {
        Status status = weir.status();
        Tally totals = status.totals();
        ObjectNode json = Reply.object()
                .put("backlog", status.backlog())
                .put("backlogAgeMs", status.backlogAge().toMillis())
                .put("stored", totals.stored())
                .put("duplicates", totals.duplicates())
                .put("quarantined", totals.quarantined())
                .put("erased", totals.erased())
                .put("dropped", totals.dropped());
        Pressure pressure = status.pressure();
        json.putObject("throttling")
                .put("stage", nameOf(pressure.stage()))
                .put("reason", pressure.stage() == Pressure.Stage.OPEN ? null : nameOf(pressure.source()))
                .put("level", Math.round(pressure.level() * 1000) / 1000.0);
        ArrayNode roles = json.putArray("roles");
        Arrays.stream(Role.values()).filter(weir::has).forEach(role -> roles.add(nameOf(role)));
        return Reply.json(StatusCodes.OK, json);
    }

    private static String nameOf(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
