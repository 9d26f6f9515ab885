package dev.weir.client.bus;

/** A queue or table of the client is at its limit, and nothing was taken. */
public final class BusFullException extends RuntimeException {

    BusFullException(String message) {
        super(message);
    }
}
