package dev.weir.application.simulation;

import java.util.ArrayList;
import java.util.List;

/** Carries frames and answers in any order. Until it is mended, it loses some and repeats others. */
final class Network {
    private final World world;
    private final List<Runnable> underWay = new ArrayList<>();
    private double faults;

    Network(World world) {
        this.world = world;
        this.faults = world.random.nextDouble(0.25);
    }

    void send(Object what, Runnable arrival) {
        if (world.chance(faults)) {
            world.note("lost", what);
            return;
        }
        underWay.add(arrival);
        if (world.chance(faults)) {
            world.note("repeated", what);
            underWay.add(arrival);
        }
    }

    void deliverSome() {
        for (int i = world.random.nextInt(4); i > 0 && !underWay.isEmpty(); i--) {
            world.takeAny(underWay).run();
        }
    }

    void deliverAll() {
        while (!underWay.isEmpty()) {
            world.takeAny(underWay).run();
        }
    }

    void mend() {
        faults = 0;
    }
}
