package dev.weir.adapters.http;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.application.Health;
import dev.weir.application.Role;
import dev.weir.application.Status;
import dev.weir.application.Weir;
import dev.weir.domain.monitoring.MessageCounts;
import dev.weir.domain.monitoring.Overview;
import dev.weir.domain.monitoring.Sample;
import dev.weir.domain.reception.Pressure;
import dev.weir.support.formats.Times;
import dev.weir.support.web.AdminToken;
import dev.weir.support.web.Call;
import dev.weir.support.web.HttpStatus;
import dev.weir.support.web.Problem;
import dev.weir.support.web.Reply;
import java.util.Arrays;

/** What a node says of itself. */
final class NodeRoutes {
    private final Weir weir;
    private final AdminToken adminToken;

    NodeRoutes(Weir weir, AdminToken adminToken) {
        this.weir = weir;
        this.adminToken = adminToken;
    }

    /** Answers from memory. Anyone may ask, so the causes, which can name hosts and files, need the admin token. */
    void health(Call call) {
        Health health = weir.health();
        if (!health.isHealthy()) {
            throw Problem.unavailable(
                    adminToken.admits(call.request())
                            ? String.join("; ", health.problems())
                            : "this node cannot do its roles; ask with the admin token to see why");
        }
        call.send(Reply.json(HttpStatus.OK, Reply.object().put("status", "ok")));
    }

    /** Counts the ledger afresh, so it blocks. */
    Reply status() {
        Status status = weir.status();
        Overview overview = weir.monitoring().overview();
        ObjectNode json = StatusJson.diagnosis(overview)
                .setAll(StatusJson.ledger(status.backlog(), status.backlogAge().toMillis(), status.totals()));
        withNode(json, status.pressure(), overview);
        json.set("outbox", StatusJson.outbox(status.outbox()));
        json.set("consumers", StatusJson.consumers(status.consumers()));
        return Reply.json(HttpStatus.OK, json);
    }

    /** Answers from memory, with the ledger as it was last counted. */
    Reply pipeline() {
        Overview overview = weir.monitoring().overview();
        Sample now = overview.now();
        ObjectNode json = StatusJson.diagnosis(overview).put("sampledAt", Times.text(now.atMs()));
        MessageCounts ledger = now.ledger();
        if (ledger != null) {
            json.put("countedAt", Times.text(ledger.countedAtMs()))
                    .setAll(StatusJson.ledger(ledger.backlog(), ledger.backlogAgeMs(), ledger.totals()));
        }
        withNode(json, now.pressure(), overview)
                .put("backlogNow", now.backlog())
                .put("duplicatesPerSecond", StatusJson.rounded(overview.recent().duplicatesPerSecond()))
                .set("answersPerSecond", StatusJson.answers(overview.recent()));
        json.set("outbox", StatusJson.outbox(weir.monitoring().outbox()));
        json.set("consumers", StatusJson.consumers(weir.monitoring().consumers()));
        now.problems().forEach(json.putArray("problems")::add);
        json.set("history", StatusJson.history(overview.samples()));
        return Reply.json(HttpStatus.OK, json);
    }

    private ObjectNode withNode(ObjectNode json, Pressure pressure, Overview overview) {
        json.set("throttling", StatusJson.throttling(pressure));
        json.set("steps", StatusJson.steps(overview.recent()));
        json.set("sources", StatusJson.sources(weir.sources().status()));
        weir.monitoring().connections().forEach(json.putObject("connections")::put);
        weir.monitoring().warnings().forEach(json.putArray("warnings")::add);
        ArrayNode roles = json.putArray("roles");
        Arrays.stream(Role.values()).filter(weir::has).forEach(role -> roles.add(StatusJson.nameOf(role)));
        return json;
    }
}
