package dev.weir.adapters.http;

import dev.weir.domain.failure.StorageException;
import io.undertow.util.Headers;
import io.undertow.util.HttpString;
import io.undertow.util.StatusCodes;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeoutException;

/** A request that cannot be served, and the reply that says why. */
final class Problem extends RuntimeException {
    private static final Logger LOG = System.getLogger(HttpApi.class.getName());
    private static final int LONGEST_RETRY_SECONDS = 5;

    private final int status;
    private final String detail;
    private final transient Reply reply;

    Problem(int status, String detail) {
        super(detail, null, false, false);
        this.status = status;
        this.detail = detail;
        this.reply = Reply.problem(status, detail);
    }

    static Problem badRequest(String detail) {
        return new Problem(StatusCodes.BAD_REQUEST, detail);
    }

    /** Returns a 503 whose wait is spread, so that those turned away together do not come back together. */
    static Problem unavailable(String detail) {
        int seconds = ThreadLocalRandom.current().nextInt(1, LONGEST_RETRY_SECONDS + 1);
        return new Problem(StatusCodes.SERVICE_UNAVAILABLE, detail)
                .with(Headers.RETRY_AFTER, Integer.toString(seconds));
    }

    /** Explains a failure to the client. The core reports bad input as {@link IllegalArgumentException}. */
    static Reply replyTo(Throwable failure) {
        Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
        if (cause instanceof Problem problem) {
            return problem.reply;
        }
        if (cause instanceof IllegalArgumentException) {
            return Reply.problem(StatusCodes.BAD_REQUEST, String.valueOf(cause.getMessage()));
        }
        if (cause instanceof StorageException) {
            return unavailable("storage is unavailable: " + cause.getMessage()).reply;
        }
        if (cause instanceof TimeoutException) {
            return unavailable("storage did not answer in time; a change may still take effect").reply;
        }
        LOG.log(Level.ERROR, "a request failed", cause);
        return Reply.problem(StatusCodes.INTERNAL_SERVER_ERROR, "the server failed; its log has the cause");
    }

    Problem with(HttpString header, String value) {
        reply.with(header, value);
        return this;
    }

    /** Returns this problem, said of one part of the request. */
    Problem in(String part) {
        return new Problem(status, part + ": " + detail);
    }

    Reply reply() {
        return reply;
    }
}
