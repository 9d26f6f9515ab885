package dev.weir.adapters.zmq;

import java.util.HashSet;
import java.util.Set;

/** A queue that the proxy fills. The fields are the proxy's. */
abstract class Subscriber {
    final Set<Prefix> prefixes = new HashSet<>();
    long prefixBytes;
    long lastMessage;
    long dropped;

    /** Returns what the queue holds now. */
    abstract long heldBytes();

    /** Copies a message in its wire form into the queue. */
    abstract void enqueue(byte[] bytes, int from, int to);
}
