package dev.weir.adapters.feed;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.application.Tokens;
import dev.weir.domain.feed.ConsumerToken;
import dev.weir.domain.feed.FeedName;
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

    void list(Call call, Rights caller) {
        caller.requireAdmin();
        call.answerOn(pool, () -> {
            ArrayNode all = Reply.array();
            tokens.list().forEach(token -> all.add(json(token)));
            return Reply.json(HttpStatus.OK, all);
        });
    }

    void issue(Call call, Rights caller) {
        caller.requireAdmin();
        bodies.read(call, Form.MAX_BYTES, body -> {
            var form = new Form(body.bytes(), "name", "read", "append");
            String name = form.required("name");
            Set<FeedName> read = feeds(form, "read");
            Set<FeedName> append = feeds(form, "append");
            return call.replyFrom(pool, () -> {
                Tokens.Issued issued = Problem.checkingInput(() -> tokens.issue(name, read, append));
                return Reply.json(HttpStatus.CREATED, json(issued.token()).put("secret", issued.secret()));
            });
        });
    }

    void revoke(Call call, Rights caller) {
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

    private static ObjectNode json(ConsumerToken token) {
        ObjectNode json = Reply.object().put("name", token.name());
        token.read().stream().map(FeedName::value).sorted().forEach(json.putArray("read")::add);
        token.append().stream().map(FeedName::value).sorted().forEach(json.putArray("append")::add);
        return json.put("createdAt", Times.text(token.createdAtMs()));
    }
}
