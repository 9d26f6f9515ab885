package dev.weir.adapters.feed;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.application.Caller;
import dev.weir.application.Tokens;
import dev.weir.domain.device.DevicePrefixes;
import dev.weir.domain.feed.ConsumerToken;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.Scope;
import dev.weir.domain.internal.Text;
import dev.weir.support.formats.Times;
import dev.weir.support.web.Bodies;
import dev.weir.support.web.Call;
import dev.weir.support.web.Form;
import dev.weir.support.web.HttpStatus;
import dev.weir.support.web.Problem;
import dev.weir.support.web.Reply;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;

/** Issuing, listing and revoking consumer tokens. */
final class TokenRoutes {
    private final Tokens tokens;
    private final Bodies bodies;
    private final Executor pool;

    TokenRoutes(Tokens tokens, Bodies bodies, Executor pool) {
        this.tokens = tokens;
        this.bodies = bodies;
        this.pool = pool;
    }

    void list(Call call, Caller caller) {
        caller.requireAdmin();
        call.answerOn(pool, () -> {
            ArrayNode all = Reply.array();
            tokens.list().forEach(token -> all.add(json(token)));
            return Reply.json(HttpStatus.OK, all);
        });
    }

    void issue(Call call, Caller caller) {
        caller.requireAdmin();
        bodies.read(call, Form.MAX_BYTES, body -> {
            var form = new Form(body.bytes(), "name", "read", "append", "devices", "monitor");
            String name = form.required("name");
            var scope =
                    new Scope(feeds(form, "read"), feeds(form, "append"), devices(form), form.flag("monitor", false));
            return call.replyFrom(pool, () -> {
                Tokens.Issued issued = Problem.checkingInput(() -> tokens.issue(name, scope));
                return Reply.json(HttpStatus.CREATED, json(issued.token()).put("secret", issued.secret()));
            });
        });
    }

    void revoke(Call call, Caller caller) {
        caller.requireAdmin();
        String name = call.request().name();
        call.answerOn(pool, () -> {
            if (!tokens.revoke(name)) {
                throw Problem.notFound("there is no token named " + Text.quote(name));
            }
            return Reply.empty(HttpStatus.NO_CONTENT);
        });
    }

    private static Set<FeedName> feeds(Form form, String field) {
        return form.texts(field).stream().map(FeedName::of).collect(Collectors.toSet());
    }

    /** A null is refused as an empty list is: a script that has lost its prefixes must not get every device. */
    private static DevicePrefixes devices(Form form) {
        return form.has("devices") ? DevicePrefixes.of(form.texts("devices")) : DevicePrefixes.ALL;
    }

    private static ObjectNode json(ConsumerToken token) {
        Scope scope = token.scope();
        ObjectNode json = Reply.object().put("name", token.name());
        scope.read().stream().map(FeedName::value).sorted().forEach(json.putArray("read")::add);
        scope.append().stream().map(FeedName::value).sorted().forEach(json.putArray("append")::add);
        if (!scope.devices().isAll()) {
            scope.devices().values().forEach(json.putArray("devices")::add);
        }
        if (scope.monitor()) {
            json.put("monitor", true);
        }
        return json.put("createdAt", Times.text(token.createdAtMs()));
    }
}
