package dev.weir.adapters.http;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.support.web.HttpStatus;
import dev.weir.support.web.Problem;
import dev.weir.support.web.Reply;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What only the host can tell, because it comes from other adapters. */
record HostReports(
        @Nullable Supplier<String> metrics, @Nullable Supplier<Map<String, Object>> bus) {
    private static final ObjectMapper JSON = new ObjectMapper();

    Reply metricsReply() {
        if (metrics == null) {
            throw Problem.notFound("this server publishes no metrics");
        }
        return Reply.text(HttpStatus.OK, "text/plain; version=0.0.4; charset=utf-8", metrics.get());
    }

    Reply busReply() {
        if (bus == null) {
            throw Problem.notFound("this node runs no bus; add bus to its roles");
        }
        return Reply.json(HttpStatus.OK, JSON.valueToTree(bus.get()));
    }
}
