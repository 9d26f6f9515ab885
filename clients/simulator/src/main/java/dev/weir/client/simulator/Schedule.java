package dev.weir.client.simulator;

/**
 * When each reading is due, in nanoseconds from the fleet's start. At a fixed rate, ticks go round the connections, and
 * a connection gives a turn's worth of its ticks to each of its devices in order. That is arithmetic in both
 * directions, so a stalled server costs the fleet no memory.
 */
final class Schedule {
    private static final long NANOS_PER_SECOND = 1_000_000_000;

    private final Plan plan;
    private final int ticksPerTurn;
    private final double nanosPerTick;

    Schedule(Plan plan) {
        this.plan = plan;
        this.ticksPerTurn = Math.max(
                1, Math.min(plan.readingsPerTurn(), plan.readingsPerDevice() - plan.backlog()) / plan.readingsAtOnce());
        this.nanosPerTick = NANOS_PER_SECOND / plan.rate() * plan.readingsAtOnce();
    }

    long nanosOf(long tick) {
        return (long) (tick * nanosPerTick);
    }

    int deviceOf(long tick) {
        int connection = (int) (tick % plan.connections());
        long turn = (tick / plan.connections() + headStart(connection)) / ticksPerTurn;
        return connection + (int) (turn % plan.devicesOn(connection)) * plan.connections();
    }

    /** Returns when a reading was due. The backlog's readings are a second apart and end before the start. */
    long dueNanos(int device, int sequence, Batch batch) {
        if (sequence < plan.backlog()) {
            return (sequence - plan.backlog()) * NANOS_PER_SECOND;
        }
        return plan.isUnlimited()
                ? batch.madeNanos()
                : nanosOf(tickOf(device, (sequence - plan.backlog()) / plan.readingsAtOnce()));
    }

    private long tickOf(int device, int nth) {
        int connection = device % plan.connections();
        int place = device / plan.connections();
        long own = (long) nth + (place == 0 ? headStart(connection) : 0);
        long turn = own / ticksPerTurn * plan.devicesOn(connection) + place;
        return (turn * ticksPerTurn + own % ticksPerTurn - headStart(connection)) * plan.connections() + connection;
    }

    /** Shortens each connection's first turn by a different amount, or all would reconnect at the same moment. */
    private int headStart(int connection) {
        return (int) ((long) connection * ticksPerTurn / plan.connections());
    }
}
