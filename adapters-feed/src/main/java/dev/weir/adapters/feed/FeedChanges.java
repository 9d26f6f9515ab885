package dev.weir.adapters.feed;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.application.Caller;
import dev.weir.application.Feeds;
import dev.weir.domain.feed.Appended;
import dev.weir.domain.feed.Event;
import dev.weir.domain.feed.Feed;
import dev.weir.domain.feed.FeedKind;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.Retention;
import dev.weir.domain.internal.Text;
import dev.weir.support.web.Bodies;
import dev.weir.support.web.Call;
import dev.weir.support.web.Form;
import dev.weir.support.web.HttpStatus;
import dev.weir.support.web.Problem;
import dev.weir.support.web.Reply;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Executor;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Creating, appending to and compacting feeds. */
final class FeedChanges {
    private static final Pattern WEEKS = Pattern.compile("(?i)P([0-9]{1,6})W");

    private final Feeds feeds;
    private final Bodies bodies;
    private final Executor pool;

    FeedChanges(Feeds feeds, Bodies bodies, Executor pool) {
        this.feeds = feeds;
        this.bodies = bodies;
        this.pool = pool;
    }

    void create(Call call, Caller caller) {
        caller.requireAdmin();
        FeedName name = FeedName.of(call.request().name());
        bodies.read(call, Form.MAX_BYTES, body -> {
            var form = new Form(body.bytes(), "kind", "retention");
            FeedKind kind = kind(form.required("kind"));
            String text = form.text("retention");
            if (text != null && kind == FeedKind.STATE) {
                throw Problem.badRequest("a state feed has no retention: it is compacted");
            }
            Duration retention = text == null ? null : Retention.checked(retention(text));
            return call.replyFrom(pool, () -> {
                boolean created = retention == null ? feeds.create(name, kind) : feeds.create(name, retention);
                return Reply.json(created ? HttpStatus.CREATED : HttpStatus.OK, json(feeds.describe(name)));
            });
        });
    }

    void append(Call call, Caller caller) {
        FeedName name = FeedName.of(call.request().name());
        caller.requireAppend(name);
        bodies.read(call, Bodies.MAX_BYTES, body -> {
            List<Event> events = body.events();
            return call.replyFrom(pool, () -> {
                Appended appended = Problem.checkingInput(() -> feeds.append(name, events));
                return Reply.json(
                        HttpStatus.OK,
                        Reply.object()
                                .put("appended", appended.events())
                                .put("duplicates", appended.duplicates())
                                .put("end", appended.end().text()));
            });
        });
    }

    void compact(Call call, Caller caller) {
        caller.requireAdmin();
        FeedName name = FeedName.of(call.request().name());
        call.answerOn(pool, () -> {
            feeds.compact(name);
            return Reply.json(HttpStatus.OK, json(feeds.describe(name)));
        });
    }

    private static FeedKind kind(String text) {
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "event" -> FeedKind.EVENT;
            case "state" -> FeedKind.STATE;
            default -> throw Problem.badRequest("kind is " + Text.quote(text) + "; it must be \"event\" or \"state\"");
        };
    }

    private static Duration retention(String text) {
        Matcher weeks = WEEKS.matcher(text.strip());
        try {
            return weeks.matches() ? Duration.ofDays(7 * Long.parseLong(weeks.group(1))) : Duration.parse(text.strip());
        } catch (DateTimeParseException e) {
            throw Problem.badRequest("retention is " + Text.quote(text)
                    + "; it must be an ISO 8601 duration without months or years, such as P28D, P4W or PT12H");
        }
    }

    static ObjectNode json(Feed feed) {
        ObjectNode json = Reply.object()
                .put("name", feed.name().value())
                .put("kind", feed.kind().name().toLowerCase(Locale.ROOT));
        Duration retention = feed.retention();
        if (retention != null) {
            boolean days = retention.equals(Duration.ofDays(retention.toDays()));
            json.put("retention", days ? "P" + retention.toDays() + "D" : retention.toString());
        }
        return json.put("end", feed.end().text());
    }
}
