package dev.weir.support.web;

import dev.weir.domain.feed.Event;
import dev.weir.domain.message.Message;
import dev.weir.support.formats.CloudEvents;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;

/** A request's content: whole, verified and inflated. What is parsed from it counts towards the bodies' budget. */
public final class Body {
    /** What the objects of a parsed event take on the heap, besides its data and attributes. */
    private static final int EVENT_OVERHEAD_BYTES = 512;

    private final Request request;
    private final byte[] bytes;
    private final Budget.Share memory;

    Body(Request request, byte[] bytes, Budget.Share memory) {
        this.request = request;
        this.bytes = bytes;
        this.memory = memory;
    }

    public byte[] bytes() {
        return bytes;
    }

    /** Parses CloudEvents as devices' messages. */
    public List<Message> messages() {
        return counted(CloudEvents.messages(headers(), bytes), Message::size);
    }

    /** Parses CloudEvents as a publisher's events. */
    public List<Event> events() {
        return counted(CloudEvents.events(headers(), bytes), Event::size);
    }

    private Map<String, List<String>> headers() {
        var headers = new HashMap<String, List<String>>();
        for (String name : request.exchange().headerNames()) {
            headers.put(name, List.copyOf(request.headers(name)));
        }
        return headers;
    }

    private <T> List<T> counted(List<T> parsed, ToIntFunction<T> size) {
        long total = bytes.length;
        for (T each : parsed) {
            total += EVENT_OVERHEAD_BYTES + size.applyAsInt(each);
        }
        if (total > Call.SMALL_BYTES) {
            hold(memory, total);
        }
        return parsed;
    }

    static void hold(Budget.Share memory, long bytes) {
        if (!memory.tryHold(bytes)) {
            throw Problem.unavailable("the server has no room for more request bodies");
        }
    }
}
