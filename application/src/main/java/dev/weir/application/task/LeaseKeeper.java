package dev.weir.application.task;

import static dev.weir.application.task.CoreLog.LOG;

import dev.weir.domain.lease.Duty;
import dev.weir.domain.lease.Fence;
import dev.weir.domain.lease.Lease;
import dev.weir.domain.lease.LeaseLostException;
import dev.weir.domain.lease.Leases;
import dev.weir.domain.time.TimeSource;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Takes and renews the lease on one duty. That duty's tasks run only behind its fence. */
final class LeaseKeeper implements Task {
    private static final int RENEWALS_PER_TERM = 4;

    private final Duty duty;
    private final Leases leases;
    private final TimeSource time;
    private final Duration term;
    private final BooleanSupplier wanted;
    private final List<Worker> workers = new ArrayList<>();
    private final AtomicReference<@Nullable Lease> held = new AtomicReference<>();
    private volatile @Nullable Lease confirmed;

    LeaseKeeper(Duty duty, Leases leases, TimeSource time, Duration term, BooleanSupplier wanted) {
        this.wanted = wanted;
        this.duty = duty;
        this.leases = leases;
        this.time = time;
        this.term = term;
    }

    Duration period() {
        return term.dividedBy(2 * RENEWALS_PER_TERM);
    }

    /** Returns a task that does nothing while another node has the duty. */
    Task whileHeld(FencedTask task) {
        return task.steppedBy(() -> {
            Lease lease = held.get();
            try {
                return lease == null ? 0 : task.step(new Fence(lease));
            } catch (LeaseLostException e) {
                lose(lease);
                return 0;
            }
        });
    }

    /** The lease is left to expire while this worker fails or hangs, so that a healthy node can take over. */
    void watch(Worker worker) {
        workers.add(worker);
    }

    @Override
    public int step() {
        if (!wanted.getAsBoolean()) {
            leave();
            held.set(null);
            return 0;
        }
        if (workers.stream().anyMatch(worker -> worker.problem().isPresent())) {
            return 0;
        }
        // Read each time, since a renewal whose answer was lost may have been committed.
        Lease current = leases.current(duty);
        long nowMs = time.wallMs();
        if (isOurs(current)) {
            confirmed = current;
            if (Math.abs(nowMs - current.renewedAtMs()) >= term.toMillis() / RENEWALS_PER_TERM) {
                leases.replace(current, current.renewed(nowMs));
            }
            return 0;
        }
        lose(held.get());
        Lease next = current.takenOver(nowMs, term.toMillis());
        if (!current.hasLapsed(nowMs) || !leases.replace(current, next)) {
            return 0;
        }
        confirmed = next;
        held.set(next);
        if (current.termMs() > 0) {
            LOG.log(Level.INFO, "this node takes over " + name() + ", whose lease had lapsed");
        }
        workers.forEach(Worker::wake);
        return 1;
    }

    /** For a duty that no fence guards. A node that cannot reach the store must assume that another has taken over. */
    boolean isHeld() {
        Lease lease = confirmed;
        return held.get() != null && lease != null && !lease.hasLapsed(time.wallMs());
    }

    /** Releases the lease, so that the next node need not wait for it to expire. */
    @Override
    public void leave() {
        if (held.get() != null) {
            Lease current = leases.current(duty);
            if (isOurs(current)) {
                leases.replace(current, current.givenUp());
            }
        }
    }

    private boolean isOurs(Lease current) {
        Lease ours = held.get();
        return ours != null && ours.token() == current.token();
    }

    private void lose(@Nullable Lease lease) {
        if (lease != null && held.compareAndSet(lease, null)) {
            LOG.log(Level.INFO, "another node has taken over " + name());
        }
    }

    private String name() {
        return duty.name().toLowerCase(Locale.ROOT);
    }
}
