package dev.weir.adapters.zmq;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Bytes as a map's key. One that is never stored can be pointed at part of a message, to look it up in place. */
final class Prefix implements Comparable<Prefix> {
    private byte[] bytes;
    private int from;
    private int to;
    private int hash;

    Prefix(byte[] bytes) {
        this.bytes = bytes;
        to = bytes.length;
        for (byte next : bytes) {
            hash = extend(hash, next);
        }
    }

    /** Returns the hash of a prefix that is one byte longer. That of the empty one is 0. */
    static int extend(int hash, byte next) {
        return 31 * hash + next + 1;
    }

    Prefix pointAt(byte[] bytes, int from, int to, int hash) {
        this.bytes = bytes;
        this.from = from;
        this.to = to;
        this.hash = hash;
        return this;
    }

    int length() {
        return to - from;
    }

    /** Lets a map stay fast when many hashes collide. */
    @Override
    public int compareTo(Prefix that) {
        return Arrays.compare(bytes, from, to, that.bytes, that.from, that.to);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Prefix that && Arrays.equals(bytes, from, to, that.bytes, that.from, that.to);
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
