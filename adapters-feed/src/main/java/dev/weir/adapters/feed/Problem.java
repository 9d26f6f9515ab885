package dev.weir.adapters.feed;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.domain.failure.ConflictException;
import dev.weir.domain.failure.StorageException;
import dev.weir.domain.feed.CursorGoneException;
import dev.weir.domain.feed.UnknownFeedException;
import io.undertow.util.Headers;
import io.undertow.util.StatusCodes;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** A refusal, which the client gets as a problem document (RFC 9457). */
final class Problem extends RuntimeException {
    private static final System.Logger LOG = System.getLogger(FeedRoutes.class.getName());

    private final int status;

    Problem(int status, @Nullable String detail) {
        super(detail, null, false, false);
        this.status = status;
    }

    static Problem badRequest(String detail) {
        return new Problem(StatusCodes.BAD_REQUEST, detail);
    }

    static Problem unauthorized(String detail) {
        return new Problem(StatusCodes.UNAUTHORIZED, detail);
    }

    static Problem tooLarge(String detail) {
        return new Problem(StatusCodes.REQUEST_ENTITY_TOO_LARGE, detail);
    }

    static Problem stopping() {
        return busy("the server is stopping");
    }

    static Problem busy(String detail) {
        return new Problem(StatusCodes.SERVICE_UNAVAILABLE, detail);
    }

    /** Returns what the client may know of a failure. */
    static Problem of(Throwable failure) {
        if (failure instanceof CompletionException && failure.getCause() != null) {
            return of(failure.getCause());
        } else if (failure instanceof Problem problem) {
            return problem;
        } else if (failure instanceof IllegalArgumentException) {
            return new Problem(StatusCodes.BAD_REQUEST, failure.getMessage());
        } else if (failure instanceof UnknownFeedException) {
            return new Problem(StatusCodes.NOT_FOUND, failure.getMessage());
        } else if (failure instanceof ConflictException) {
            return new Problem(StatusCodes.CONFLICT, failure.getMessage());
        } else if (failure instanceof CursorGoneException) {
            return new Problem(StatusCodes.GONE, failure.getMessage() + "; read the feed again from its start");
        } else if (failure instanceof StorageException) {
            return busy("the server's storage is unavailable");
        } else if (failure instanceof RejectedExecutionException || failure instanceof CancellationException) {
            return busy("too many requests wait for storage, or the server is stopping");
        }
        LOG.log(System.Logger.Level.ERROR, "a request for a feed failed", failure);
        return new Problem(StatusCodes.INTERNAL_SERVER_ERROR, "the request failed; the server's log has the cause");
    }

    /** Tells whether the same request may do better later. */
    boolean isPassing() {
        return status >= StatusCodes.INTERNAL_SERVER_ERROR;
    }

    JsonNode document() {
        return Json.object()
                .put("type", "about:blank")
                .put("title", StatusCodes.getReason(status))
                .put("status", status)
                .put("detail", getMessage());
    }

    Reply reply() {
        Reply reply = Reply.of(status, "application/problem+json", Json.bytes(document()));
        return switch (status) {
            case StatusCodes.UNAUTHORIZED ->
                reply.with(Headers.WWW_AUTHENTICATE, "Basic realm=\"weir\", charset=\"UTF-8\"")
                        .and(Headers.WWW_AUTHENTICATE, "Bearer realm=\"weir\"");
            case StatusCodes.SERVICE_UNAVAILABLE -> reply.with(Headers.RETRY_AFTER, "1");
            default -> reply;
        };
    }
}
