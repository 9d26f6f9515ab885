package dev.weir.support.web;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.domain.failure.AccessDeniedException;
import dev.weir.domain.failure.ConflictException;
import dev.weir.domain.failure.DamagedStoreException;
import dev.weir.domain.failure.StorageException;
import dev.weir.domain.feed.CursorGoneException;
import dev.weir.domain.feed.SearchUnfinishedException;
import dev.weir.domain.feed.UnknownFeedException;
import dev.weir.support.formats.CloudEvents;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A refusal, which the client gets as a problem document (RFC 9457). */
public final class Problem extends RuntimeException {
    private static final Logger LOG = System.getLogger(Problem.class.getPackageName());
    private static final int LONGEST_RETRY_SECONDS = 5;

    private final transient JsonNode document;
    private final transient Reply reply;

    public Problem(int status, @Nullable String detail) {
        super(detail, null, false, false);
        this.document = Reply.object()
                .put("type", "about:blank")
                .put("title", HttpStatus.reason(status))
                .put("status", status)
                .put("detail", detail);
        this.reply = Reply.text(status, "application/problem+json", document + "\n");
    }

    public static Problem badRequest(String detail) {
        return new Problem(HttpStatus.BAD_REQUEST, detail);
    }

    static Problem refusing(IllegalArgumentException badInput) {
        int status = HttpStatus.BAD_REQUEST;
        if (badInput instanceof CloudEvents.TooLargeException) {
            status = HttpStatus.CONTENT_TOO_LARGE;
        } else if (badInput instanceof CloudEvents.UnsupportedFormatException) {
            status = HttpStatus.UNSUPPORTED_MEDIA_TYPE;
        }
        return new Problem(status, badInput.getMessage());
    }

    public static Problem unauthorized(String detail) {
        return new Problem(HttpStatus.UNAUTHORIZED, detail);
    }

    public static Problem forbidden(String detail) {
        return new Problem(HttpStatus.FORBIDDEN, detail);
    }

    public static Problem notFound(String detail) {
        return new Problem(HttpStatus.NOT_FOUND, detail);
    }

    public static Problem tooLarge(String detail) {
        return new Problem(HttpStatus.CONTENT_TOO_LARGE, detail);
    }

    /** Returns a 503 whose wait has jitter, so that clients do not retry together. */
    public static Problem unavailable(String detail) {
        int seconds = ThreadLocalRandom.current().nextInt(1, LONGEST_RETRY_SECONDS + 1);
        return new Problem(HttpStatus.SERVICE_UNAVAILABLE, detail).with(Headers.RETRY_AFTER, Integer.toString(seconds));
    }

    public static Problem stopping() {
        return unavailable("the server is stopping");
    }

    /** Runs work that checks the request off the I/O thread, and makes a 400 of its {@link IllegalArgumentException}. */
    public static <T> T checkingInput(Supplier<T> work) {
        try {
            return work.get();
        } catch (IllegalArgumentException badInput) {
            throw refusing(badInput);
        }
    }

    static Problem of(Throwable failure, BooleanSupplier isAdmin) {
        String message = failure.getMessage();
        if (failure instanceof CompletionException && failure.getCause() != null) {
            return of(failure.getCause(), isAdmin);
        } else if (failure instanceof Problem problem) {
            return problem;
        } else if (failure instanceof AccessDeniedException) {
            return new Problem(HttpStatus.FORBIDDEN, message);
        } else if (failure instanceof UnknownFeedException) {
            return new Problem(HttpStatus.NOT_FOUND, message);
        } else if (failure instanceof ConflictException) {
            return new Problem(HttpStatus.CONFLICT, message);
        } else if (failure instanceof CursorGoneException) {
            return new Problem(HttpStatus.GONE, message + "; read the feed again from its start");
        } else if (failure instanceof DamagedStoreException) {
            LOG.log(Level.ERROR, "a request met damaged data", failure);
            return new Problem(
                    HttpStatus.INTERNAL_SERVER_ERROR, "the store is damaged" + causeForAdmin(message, isAdmin));
        } else if (failure instanceof StorageException) {
            return unavailable("storage is unavailable" + causeForAdmin(message, isAdmin));
        } else if (failure instanceof SearchUnfinishedException) {
            return new Problem(HttpStatus.SERVICE_UNAVAILABLE, message).with(Headers.RETRY_AFTER, "1");
        } else if (failure instanceof RejectedExecutionException || failure instanceof CancellationException) {
            return unavailable("too many requests are waiting, or the server is stopping");
        }
        LOG.log(Level.ERROR, "a request failed", failure);
        return new Problem(HttpStatus.INTERNAL_SERVER_ERROR, "the server failed; its log has the cause");
    }

    /** What storage says of a failure can name hosts, files and anyone's devices. */
    private static String causeForAdmin(@Nullable String cause, BooleanSupplier isAdmin) {
        return isAdmin.getAsBoolean() ? ": " + cause : "";
    }

    public Problem with(String header, String value) {
        reply.with(header, value);
        return this;
    }

    /** Tells whether the fault is the server's, so that the same request may do better later. */
    public boolean isServerError() {
        return reply.status() >= HttpStatus.INTERNAL_SERVER_ERROR;
    }

    public JsonNode document() {
        return document;
    }

    public Reply reply() {
        return reply;
    }
}
