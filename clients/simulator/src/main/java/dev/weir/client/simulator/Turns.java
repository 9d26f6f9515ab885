package dev.weir.client.simulator;

/** Shares one connection among its devices. */
final class Turns {
    private final Plan plan;
    private final Workload workload;
    private final int connection;
    private final int devices;
    private int place;
    private int readingsLeft;
    // Spares an idle connection from asking each of its devices after each answer.
    private boolean othersMayHaveWork = true;

    Turns(Plan plan, Workload workload, int connection) {
        this.plan = plan;
        this.workload = workload;
        this.connection = connection;
        this.devices = plan.devicesOn(connection);
        this.readingsLeft = plan.readingsPerTurn();
    }

    SimulatedDevice current() {
        return deviceAt(place);
    }

    /** Returns how many more new readings the current device may send. */
    int readingsLeft() {
        return devices == 1 ? Integer.MAX_VALUE : readingsLeft;
    }

    void spend(int readings) {
        readingsLeft = Math.max(0, readingsLeft - readings);
    }

    void noteWorkOf(SimulatedDevice device) {
        othersMayHaveWork |= device.number != current().number;
    }

    boolean isOver() {
        return (readingsLeft() == 0 && current().toResend.isEmpty()) || !workload.hasWork(current());
    }

    /** Starts a turn for the next device with work. Returns false if there is none, so that the current one goes on. */
    boolean pass() {
        readingsLeft = plan.readingsPerTurn();
        for (int step = 1; othersMayHaveWork && step < devices; step++) {
            int candidate = (place + step) % devices;
            if (workload.hasWork(deviceAt(candidate))) {
                place = candidate;
                return true;
            }
        }
        othersMayHaveWork = false;
        return false;
    }

    private SimulatedDevice deviceAt(int index) {
        return workload.device(connection + index * plan.connections());
    }
}
