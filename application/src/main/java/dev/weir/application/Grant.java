package dev.weir.application;

import dev.weir.domain.feed.ConsumerToken;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A validated consumer token, which reports its own revocation. Its methods never block. */
public final class Grant {
    private final ConsumerToken token;
    private final Set<Runnable> listeners = ConcurrentHashMap.newKeySet();
    private volatile long confirmedAtNanos;
    private volatile boolean revoked;

    Grant(ConsumerToken token, long nowNanos) {
        this.token = token;
        this.confirmedAtNanos = nowNanos;
    }

    public ConsumerToken token() {
        return token;
    }

    /** Returns the token's holder, for the checks of what they may do. */
    public Caller caller() {
        return new Caller(token.scope(), this);
    }

    /** Has the listener run once when the token is revoked, or now if it has been. The listener must not block. */
    public void addRevocationListener(Runnable listener) {
        listeners.add(listener);
        if (revoked) {
            revoke();
        }
    }

    public void removeRevocationListener(Runnable listener) {
        listeners.remove(listener);
    }

    void revoke() {
        revoked = true;
        for (Runnable listener : List.copyOf(listeners)) {
            if (listeners.remove(listener)) {
                listener.run();
            }
        }
    }

    void confirm(long nowNanos) {
        confirmedAtNanos = nowNanos;
    }

    long confirmedAtNanos() {
        return confirmedAtNanos;
    }
}
