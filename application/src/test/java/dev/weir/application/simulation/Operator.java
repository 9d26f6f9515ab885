package dev.weir.application.simulation;

import dev.weir.application.Weir;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.failure.StorageException;
import java.time.Duration;

/** Someone at the console, doing any legal thing at the worst time. */
final class Operator {
    private Operator() {}

    static void meddle(World world, Weir weir, DeviceId id) {
        // Two requests are never in one millisecond, where two nodes could not tell their order.
        world.clock.advance(Duration.ofMillis(1));
        try {
            switch (world.random.nextInt(8)) {
                case 0 -> weir.devices().erase(id);
                case 1 -> weir.quarantine().drop(id);
                case 2, 3 -> weir.quarantine().release(id);
                case 4 -> weir.devices().save(id, device -> device.withEnabled(false));
                case 5 -> weir.devices().save(id, device -> device.withMinIntervalMs(200));
                case 6 -> weir.devices().save(id, device -> device.withSecret(Meter.SECRET));
                default -> welcome(weir, id);
            }
        } catch (StorageException e) {
            world.note("the operator gives up", id);
        }
    }

    static void welcome(Weir weir, DeviceId id) {
        weir.devices().save(id, device -> device.withEnabled(true).withMinIntervalMs(0));
    }
}
