package dev.weir.adapters.zmq;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Who wants which prefix. Matching a topic costs one look-up for each length of prefix in use, and allocates nothing. */
final class Subscriptions<S> {
    static final int MAX_PREFIX_BYTES = 1_024;

    private final Map<Prefix, List<S>> byPrefix = new HashMap<>();
    private final int[] countByLength = new int[MAX_PREFIX_BYTES + 1];
    private final Prefix probe = new Prefix(new byte[0]);
    private int longest;
    private int size;

    void add(Prefix prefix, S subscriber) {
        byPrefix.computeIfAbsent(prefix, absent -> new ArrayList<>(1)).add(subscriber);
        countByLength[prefix.length()]++;
        longest = Math.max(longest, prefix.length());
        size++;
    }

    /** Removes a subscription that was added. */
    void remove(Prefix prefix, S subscriber) {
        byPrefix.computeIfPresent(prefix, (present, subscribers) -> {
            subscribers.remove(subscriber);
            return subscribers.isEmpty() ? null : subscribers;
        });
        countByLength[prefix.length()]--;
        while (longest > 0 && countByLength[longest] == 0) {
            longest--;
        }
        size--;
    }

    int size() {
        return size;
    }

    /** Visits a subscriber once for each of its prefixes that the topic starts with. */
    void match(byte[] topic, int from, int to, Consumer<S> visitor) {
        int last = Math.min(longest, to - from);
        int hash = 0;
        for (int length = 0; length <= last; length++) {
            hash = length == 0 ? 0 : Prefix.extend(hash, topic[from + length - 1]);
            List<S> found =
                    countByLength[length] == 0 ? null : byPrefix.get(probe.pointAt(topic, from, from + length, hash));
            for (int i = 0; found != null && i < found.size(); i++) {
                visitor.accept(found.get(i));
            }
        }
    }
}
