package dev.weir.application.settle;

import dev.weir.domain.device.DeviceId;
import dev.weir.domain.message.Arrival;
import dev.weir.domain.message.PayloadHook;
import dev.weir.domain.reading.Quarantine;
import dev.weir.domain.reading.QuarantineReason;
import dev.weir.domain.reading.Quarantined;
import dev.weir.domain.reading.Tally;
import dev.weir.domain.time.TimeSource;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Moves quarantined messages to the readings, a page at a time, through the payload hook. */
public final class Releaser {
    private final Quarantine quarantine;
    private final PayloadDecoder decoder;
    private final TimeSource time;
    private final Runnable onStored;

    public Releaser(Quarantine quarantine, PayloadDecoder decoder, TimeSource time, Runnable onStored) {
        this.quarantine = quarantine;
        this.decoder = decoder;
        this.time = time;
        this.onStored = onStored;
    }

    /**
     * Returns the change to the totals.
     *
     * @param via the only way in that the device is open to, or null if its messages may have come by any
     */
    public Tally release(Quarantine.Selection selection, @Nullable String via) {
        Tally total = Tally.ZERO;
        for (List<Quarantine.Item> page : new QuarantinePages(quarantine, selection)) {
            Iterator<Quarantine.Item> items = page.stream()
                    .filter(item -> !mayBeForged(item.quarantined(), via))
                    .iterator();
            while (items.hasNext()) {
                total = total.plus(releaseSome(selection.device(), items));
                onStored.run();
            }
        }
        return total;
    }

    /** Whoever sent as an unknown device, a forger must not get in with the device's own messages. */
    private static boolean mayBeForged(Quarantined held, @Nullable String via) {
        Arrival arrival = held.arrival();
        // The operator has been told of an unproven sender, and the hook sees only what has passed this check.
        boolean judged =
                held.reason() == QuarantineReason.UNPROVEN_SENDER || held.reason() == QuarantineReason.REJECTED;
        return via != null && arrival.via() != null && !via.equals(arrival.via()) && !arrival.proven() && !judged;
    }

    private Tally releaseSome(DeviceId device, Iterator<Quarantine.Item> items) {
        var toStore = new TreeMap<Long, Arrival>();
        var rejected = new ArrayList<Quarantine.Item>();
        long growth = 0;
        while (items.hasNext() && growth < PayloadDecoder.ENOUGH_GROWTH_BYTES) {
            Quarantine.Item item = items.next();
            Arrival sent = item.quarantined().arrival().withoutDefect();
            try {
                Arrival decoded = decoder.decode(sent);
                growth += PayloadDecoder.growth(sent, decoded);
                toStore.put(item.number(), decoded);
            } catch (PayloadHook.Rejection e) {
                rejected.add(new Quarantine.Item(item.number(), PayloadDecoder.rejected(sent, e)));
            }
        }
        if (!rejected.isEmpty()) {
            quarantine.changeReasons(rejected);
        }
        return toStore.isEmpty() ? Tally.ZERO : quarantine.release(device, toStore, time.wallMs());
    }
}
