package dev.weir.adapters.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.domain.feed.Cursor;
import dev.weir.support.formats.EntryJson;
import dev.weir.support.web.HttpStatus;
import dev.weir.support.web.Problem;
import dev.weir.support.web.Reply;
import dev.weir.support.web.Request;
import java.nio.ByteBuffer;
import java.util.concurrent.ThreadLocalRandom;

/** The bytes of Server-Sent Events. An entry is an unnamed event; what else there is to say has a name. */
final class EventFrames {
    static final String MEDIA_TYPE = "text/event-stream";

    private static final byte[] ID = "id: ".getBytes(UTF_8);
    private static final byte[] DATA = "\ndata: ".getBytes(UTF_8);
    private static final byte[] END = "\n\n".getBytes(UTF_8);
    // Or nginx would hold events back until its buffer is full.
    private static final String PROXY_BUFFERING = "X-Accel-Buffering";

    private EventFrames() {}

    /** Returns a stream's head, and what it begins with. The delay has jitter, so that clients do not retry together. */
    static Reply opening(byte[] first) {
        byte[] retry = ("retry: " + ThreadLocalRandom.current().nextInt(500, 2000) + "\n\n").getBytes(UTF_8);
        byte[] body = ByteBuffer.allocate(retry.length + first.length)
                .put(retry)
                .put(first)
                .array();
        return Reply.of(HttpStatus.OK, MEDIA_TYPE, body).with(PROXY_BUFFERING, "no");
    }

    /** Any status but 200 would stop an EventSource for good, so a server error is a stream that ends at once. */
    static Reply refusal(Request request, Problem problem) {
        boolean retry = problem.isServerError() && Accept.wantsStream(request);
        return retry ? opening(problem(problem)) : problem.reply();
    }

    static byte[] entries(EncodedPage page) {
        int count = page.entries().size();
        int framing = ID.length + page.next().text().length() + DATA.length + END.length;
        var out = ByteBuffer.allocate(EntryJson.size(page.entries()) + count * framing);
        for (int i = 0; i < count; i++) {
            out.put(ID).put(page.cursorOf(i).text().getBytes(UTF_8)).put(DATA);
            int from = out.position();
            out.put(page.entries().get(i));
            unfold(out.array(), from, out.position());
            out.put(END);
        }
        return out.array();
    }

    /** In JSON a bare line break can only be white space. */
    private static void unfold(byte[] json, int from, int to) {
        for (int i = from; i < to; i++) {
            if (json[i] == '\n' || json[i] == '\r') {
                json[i] = ' ';
            }
        }
    }

    /** It has data, because some clients ignore the id of a block that has none. */
    static byte[] position(Cursor cursor) {
        return "event: position\nid: %1$s\ndata: {\"cursor\":\"%1$s\"}\n\n"
                .formatted(cursor.text())
                .getBytes(UTF_8);
    }

    static byte[] heartbeat() {
        return ":\n\n".getBytes(UTF_8);
    }

    static byte[] problem(Problem problem) {
        return ("event: problem\ndata: " + problem.document() + "\n\n").getBytes(UTF_8);
    }
}
