package dev.weir.adapters.zmq;

import org.jspecify.annotations.Nullable;

/** A REQ or DEALER socket. Its first message shows which dialect it speaks. */
final class BrokerSession implements Session {
    private final Hub hub;
    private final Outbox outbox;
    private final long id;
    private @Nullable Dialect dialect;

    BrokerSession(Hub hub, Outbox outbox, long id) {
        this.hub = hub;
        this.outbox = outbox;
        this.id = id;
    }

    @Override
    public boolean message(Parts message) {
        if (dialect == null) {
            dialect = WeirDialect.isSpokenIn(message) ? new WeirDialect(hub, outbox, id) : new Majordomo(hub, outbox);
        }
        return dialect.message(message);
    }

    @Override
    public boolean isBacklogged() {
        return dialect != null && hub.broker.isBacklogged(dialect.peer);
    }

    @Override
    public void heard() {
        if (dialect != null) {
            hub.broker.heard(dialect.peer);
        }
    }

    @Override
    public void close() {
        if (dialect != null) {
            hub.broker.disconnect(dialect.peer);
        }
    }
}
