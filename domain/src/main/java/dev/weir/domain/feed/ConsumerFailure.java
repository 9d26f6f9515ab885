package dev.weir.domain.feed;

import org.jspecify.annotations.Nullable;

/**
 * Why a consumer could not go on.
 *
 * @param error one line, cut to {@value #MAX_ERROR_CHARS} characters
 * @param entry the id of the entry that the handler failed on, if it was given only one
 */
public record ConsumerFailure(
        String error, long atMs, @Nullable Cursor entry) {

    public static final int MAX_ERROR_CHARS = 500;

    public ConsumerFailure {
        error = error.codePoints()
                .limit(MAX_ERROR_CHARS)
                .map(c -> Character.isISOControl(c) || Character.getType(c) == Character.SURROGATE ? ' ' : c)
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
    }
}
