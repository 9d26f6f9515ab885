package dev.weir.application;

import dev.weir.domain.feed.Entry;
import org.jspecify.annotations.Nullable;

/** An entry, and room for the form in which its readers send it. Dropping the one drops the other. */
final class SharedEntry {
    private static final int OVERHEAD_BYTES = 1024;

    final Entry entry;
    final long readAtNanos;
    private volatile SharedPage.@Nullable Encoding encoding;
    private byte @Nullable [] encoded;

    SharedEntry(Entry entry, long readAtNanos) {
        this.entry = entry;
        this.readAtNanos = readAtNanos;
    }

    /** Returns about how much memory it takes once it is encoded. */
    long bytes() {
        return OVERHEAD_BYTES + 5L * entry.content().size() / 2;
    }

    byte @Nullable [] encodedBy(SharedPage.Encoding wanted) {
        return wanted.equals(encoding) ? encoded : null;
    }

    /** Keeps the first form only. */
    synchronized void keep(SharedPage.Encoding by, byte[] bytes) {
        if (encoding == null) {
            encoded = bytes;
            encoding = by;
        }
    }
}
