package dev.weir.domain.reception;

import java.time.Duration;

/** The core's answer to a sender. */
public sealed interface Receipt {
    /** Returns the HTTP status code that says the same. */
    int status();

    /** Returns how long the sender should wait before it sends anything, be it the same or more. */
    Duration delay();

    /**
     * The messages are durable, and the device may delete its copies.
     *
     * @param pause how long it should wait before it sends more; zero for no pause
     */
    record Accepted(Duration pause) implements Receipt {
        public static final Accepted CARRY_ON = new Accepted(Duration.ZERO);

        @Override
        public int status() {
            return 202;
        }

        @Override
        public Duration delay() {
            return pause;
        }
    }

    /** Backpressure: the device keeps the messages and sends them again after the wait. */
    record Busy(Cause cause, Duration retryAfter) implements Receipt {
        @Override
        public int status() {
            return cause == Cause.TOO_FAST ? 429 : 503;
        }

        @Override
        public Duration delay() {
            return retryAfter;
        }

        /** Why the device must retry later. */
        public enum Cause {
            /** This device sends more than its share, or sooner than its minimum interval. */
            TOO_FAST("this device is sending too fast"),
            /** The server is at one of its limits. */
            OVERLOADED("the server is overloaded"),
            /** Staging or the registry failed. */
            STORAGE_UNAVAILABLE("the server's storage is unavailable"),
            /** The server is stopping, or does not have the role. */
            NOT_RECEIVING("the server is not receiving"),
            /** The host has neither started Weir nor stepped it. */
            NOT_STARTED("Weir has not been started: call start() or step()");

            private final String text;

            Cause(String text) {
                this.text = text;
            }

            /** Returns an explanation for the sender. */
            public String text() {
                return text;
            }
        }
    }

    /**
     * A permanent refusal: sending the same again will not help until someone changes something.
     *
     * @param text names the cause, for the sender
     */
    record Refused(Reason reason, String text) implements Receipt {
        @Override
        public int status() {
            return switch (reason) {
                case WRONG_SECRET -> 401;
                case DISABLED, UNKNOWN_DEVICE, WRONG_WAY_IN -> 403;
                case TOO_LARGE -> 413;
            };
        }

        @Override
        public Duration delay() {
            return Duration.ZERO;
        }

        /** Why the device is refused. */
        public enum Reason {
            WRONG_SECRET,
            DISABLED,
            UNKNOWN_DEVICE,
            TOO_LARGE,
            /** The device has no secret, and is pinned to another transport. */
            WRONG_WAY_IN
        }
    }
}
