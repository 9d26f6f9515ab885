package dev.weir.application.simulation;

import dev.weir.testkit.ManualClock;
import dev.weir.testkit.memory.MemoryStorage;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** What all parts of one run share: its only clock, its only random numbers, the store, and the record of events. */
final class World {
    final ManualClock clock = new ManualClock();
    final MemoryStorage store = new MemoryStorage();
    final SplittableRandom random;
    final List<Event> events = new ArrayList<>();

    World(long seed) {
        random = new SplittableRandom(seed);
    }

    boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    <T> T takeAny(List<T> choices) {
        return choices.remove(random.nextInt(choices.size()));
    }

    void note(String what, Object detail) {
        events.add(new Event(clock.wallMs() - ManualClock.START_MS, what, detail.toString()));
    }

    record Event(long atMs, String what, String detail) {
        @Override
        public String toString() {
            return "%10d ms  %s: %s".formatted(atMs, what, detail);
        }
    }
}
