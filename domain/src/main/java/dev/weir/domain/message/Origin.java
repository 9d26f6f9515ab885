package dev.weir.domain.message;

import org.jspecify.annotations.Nullable;

/**
 * How a message came.
 *
 * @param proven whether the sender showed the device's secret, or the host authenticated it
 * @param via the name of the way in; null if it was imported, or staged by Weir 0.1.0
 * @param fromSource whether that way in is a source, which the sender was let in to
 * @param needsHook whether the node that received it has a {@link PayloadHook}. Only staging keeps this
 */
public record Origin(boolean proven, @Nullable String via, boolean fromSource, boolean needsHook) {
    public Origin(boolean proven, @Nullable String via, boolean fromSource) {
        this(proven, via, fromSource, false);
    }

    public Origin needingHook() {
        return new Origin(proven, via, fromSource, true);
    }
}
