package dev.weir.testkit.memory;

import dev.weir.domain.feed.ConsumerCursors;
import dev.weir.domain.feed.ConsumerFailure;
import dev.weir.domain.feed.ConsumerState;
import dev.weir.domain.feed.Cursor;
import dev.weir.domain.feed.FeedName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;

final class MemoryConsumers implements ConsumerCursors {

    private final Map<String, ConsumerState> states = new ConcurrentSkipListMap<>();
    private final Map<String, Holding> leases = new HashMap<>();

    @Override
    public List<ConsumerState> list() {
        return List.copyOf(states.values());
    }

    @Override
    public Optional<ConsumerState> find(String name) {
        return Optional.ofNullable(states.get(name));
    }

    @Override
    public synchronized void create(String name, FeedName feed, Cursor start) {
        states.putIfAbsent(name, new ConsumerState(name, feed, start, 0, null));
    }

    @Override
    public boolean advance(String name, Cursor from, Cursor to) {
        return advance(name, from, to, () -> {});
    }

    synchronized boolean advance(String name, Cursor from, Cursor to, Runnable work) {
        Optional<ConsumerState> found = at(name, from);
        found.ifPresent(state -> {
            work.run();
            states.put(name, new ConsumerState(name, state.feed(), to, 0, state.lastFailure()));
        });
        return found.isPresent();
    }

    @Override
    public synchronized void fail(String name, Cursor at, ConsumerFailure failure) {
        at(name, at)
                .ifPresent(state ->
                        states.put(name, new ConsumerState(name, state.feed(), at, state.failures() + 1, failure)));
    }

    @Override
    public synchronized boolean lease(String name, long holder, long nowMs, long untilMs) {
        Holding held = leases.get(name);
        boolean taken =
                held != null && held.holder != holder && held.untilMs > nowMs && held.untilMs <= nowMs + MAX_LEASE_MS;
        if (taken || !states.containsKey(name)) {
            return false;
        }
        leases.put(name, new Holding(holder, untilMs));
        return true;
    }

    @Override
    public synchronized boolean remove(String name) {
        leases.remove(name);
        return states.remove(name) != null;
    }

    Optional<ConsumerState> at(String name, Cursor cursor) {
        return find(name).filter(state -> state.cursor().equals(cursor));
    }

    private record Holding(long holder, long untilMs) {}
}
