package dev.weir.domain.failure;

/** The request is well-formed, but what exists forbids it. Nothing was changed. */
public final class ConflictException extends RuntimeException {
    public ConflictException(String message) {
        super(message);
    }
}
