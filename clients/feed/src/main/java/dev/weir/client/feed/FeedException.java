package dev.weir.client.feed;

import java.io.IOException;

/** The server gave an answer that asking again would not change, such as to a wrong token or feed name. */
public final class FeedException extends IOException {
    private final int status;

    FeedException(int status, String message) {
        super(message);
        this.status = status;
    }

    /** Returns the answer's HTTP status. */
    public int status() {
        return status;
    }
}
