package dev.weir.adapters.zmq;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A SUB or XSUB socket: its subscriptions, in the forms of both ZMTP 3.0 and 3.1, and its pulse. */
final class SubscriberSession extends Subscriber implements Session {
    private static final int CANCEL = 0;
    private static final int SUBSCRIBE = 1;

    private final Hub hub;
    private final Outbox outbox;
    private final long id;
    private byte @Nullable [] pulseTopic;
    private long pulseIntervalNanos;
    private long pulsedAtNanos;

    SubscriberSession(Hub hub, Outbox outbox, long id) {
        this.hub = hub;
        this.outbox = outbox;
        this.id = id;
    }

    /** An XSUB socket can send other messages too. They have nowhere to go. */
    @Override
    public boolean message(Parts message) {
        Fields frame = message.frame(0);
        int kind = frame.remaining() == 0 ? -1 : frame.u8();
        if (kind == SUBSCRIBE) {
            subscribe(frame);
        } else if (kind == CANCEL) {
            cancel(frame);
        }
        return false;
    }

    @Override
    public void command(String name, Fields data) {
        if (name.equals("SUBSCRIBE")) {
            subscribe(data);
        } else if (name.equals("CANCEL")) {
            cancel(data);
        }
    }

    @Override
    public void tick(long nowNanos) {
        if (pulseTopic != null
                && nowNanos - pulsedAtNanos >= pulseIntervalNanos
                && (outbox.heldBytes() == 0 || hub.proxy.hasRoom(this, pulseTopic.length))) {
            pulse(pulseTopic);
        }
    }

    @Override
    public void close() {
        hub.proxy.cancelAll(this);
    }

    @Override
    long heldBytes() {
        return outbox.heldBytes();
    }

    @Override
    void enqueue(byte[] bytes, int from, int to) {
        outbox.write(bytes, from, to);
    }

    private void subscribe(Fields data) {
        Proxy.checkPrefix(data.remaining());
        byte[] prefix = data.bytes(data.remaining());
        var fields = new Fields(prefix, 0, prefix.length);
        if (fields.skip(Proxy.RESERVED) && fields.remaining() >= Integer.BYTES) {
            pulseTopic = prefix;
            pulseIntervalNanos = hub.settings.rules().intervalNanos(fields.u32());
            pulse(prefix);
        } else if (!hub.proxy.subscribe(this, prefix)) {
            throw new IllegalArgumentException("there is no room for its subscriptions");
        }
    }

    private void cancel(Fields data) {
        byte[] prefix = data.bytes(data.remaining());
        if (Arrays.equals(prefix, pulseTopic)) {
            pulseTopic = null;
        }
        hub.proxy.cancel(this, prefix);
    }

    private void pulse(byte[] topic) {
        pulsedAtNanos = hub.now();
        hub.draft.bytes(topic).send(outbox, Zmtp.MORE);
        hub.draft.u64(id).u64(dropped).send(outbox, 0);
    }
}
