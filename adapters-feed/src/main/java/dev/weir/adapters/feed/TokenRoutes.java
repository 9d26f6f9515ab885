package dev.weir.adapters.feed;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.application.Tokens;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.text.Text;
import dev.weir.domain.token.ConsumerToken;
import io.undertow.util.StatusCodes;
import java.util.List;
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

    void list(Call call, Request request, Caller caller) {
        admit(request, caller);
        call.answerOn(pool, () -> {
            ArrayNode all = Json.array();
            tokens.list().forEach(token -> all.add(json(token)));
            return Reply.json(StatusCodes.OK, all);
        });
    }

    void issue(Call call, Request request, Caller caller) {
        admit(request, caller);
        bodies.answer(call, body -> {
            var form = new Form(body, List.of("name", "read", "append"));
            Tokens.Issued issued = tokens.issue(form.required("name"), feeds(form, "read"), feeds(form, "append"));
            return Reply.json(StatusCodes.CREATED, json(issued.token()).put("secret", issued.secret()));
        });
    }

    void revoke(Call call, Request request, Caller caller) {
        admit(request, caller);
        String name = request.subject();
        call.answerOn(pool, () -> {
            if (!tokens.revoke(name)) {
                throw new Problem(StatusCodes.NOT_FOUND, "there is no token named " + Text.quote(name));
            }
            return Reply.empty(StatusCodes.NO_CONTENT);
        });
    }

    private static void admit(Request request, Caller caller) {
        caller.requireAdmin();
        request.allowOnly(List.of());
    }

    private static Set<FeedName> feeds(Form form, String field) {
        return form.list(field).stream().map(FeedName::of).collect(Collectors.toSet());
    }

    private static ObjectNode json(ConsumerToken token) {
        ObjectNode json = Json.object().put("name", token.name());
        token.read().stream().map(FeedName::value).sorted().forEach(json.putArray("read")::add);
        token.append().stream().map(FeedName::value).sorted().forEach(json.putArray("append")::add);
        return json.put("createdAt", Times.text(token.createdAtMs()));
    }
}
