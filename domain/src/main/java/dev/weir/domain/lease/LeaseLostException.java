package dev.weir.domain.lease;

import java.util.Locale;

/** A write was refused, and changed nothing, because another node has taken the lease over. */
public final class LeaseLostException extends RuntimeException {
    public LeaseLostException(Duty duty) {
        super("another node has taken over " + duty.name().toLowerCase(Locale.ROOT));
    }
}
