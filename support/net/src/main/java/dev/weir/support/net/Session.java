package dev.weir.support.net;

import org.jspecify.annotations.Nullable;

/** The protocol's side of one connection: frames in, answers out. Only the connection's I/O thread calls it. */
public abstract class Session implements Framing {
    private boolean ending;

    /** Takes the inbox's next frame, and tells whether it did. If not, the socket is not read until it has. */
    public abstract boolean take(Inbox inbox, long now);

    /** Returns the next answer's bytes, or null if none is ready. */
    public abstract byte @Nullable [] nextAnswer(long now);

    public abstract boolean isLoggedIn();

    public abstract boolean hasPendingAnswers();

    /** Tells whether it takes no more frames. The connection closes once no answers are pending. */
    public final boolean isEnding() {
        return ending;
    }

    /** Takes no more frames. The answers that are owed are still sent. */
    public final void end() {
        ending = true;
    }

    /** Ends with an error, which follows the answers that are owed. */
    public abstract void end(FramingException why);

    /** Takes no more frames and starts no more work, since the server is stopping. */
    public void stop() {
        end();
    }

    /** Called several times a second while the server chooses not to read the socket. */
    public void onNotReading(long now) {}

    /** Called last, when the socket has closed. */
    public void onClosed() {
        end();
    }
}
