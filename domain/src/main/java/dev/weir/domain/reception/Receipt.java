package dev.weir.domain.reception;

import java.time.Duration;

/** The core's answer to a sender. */
public sealed interface Receipt {

    /**
     * The messages are safe, and the device may forget them.
     *
     * @param pause how long it should wait before it sends more; zero to carry on
     */
    record Accepted(Duration pause) implements Receipt {
        public static final Accepted CARRY_ON = new Accepted(Duration.ZERO);
    }

    /** Not now: the device keeps the messages and sends them again after the wait. */
    record Busy(Cause cause, Duration retryAfter) implements Receipt {

        /** Why not now. */
        public enum Cause {
            /** This device sends more than its share, or sooner than its minimum interval. */
            TOO_FAST("this device is sending too fast"),
            /** The server is at one of its limits. */
            OVERLOADED("the server is overloaded"),
            /** Staging or the registry failed. */
            STORAGE_UNAVAILABLE("the server's storage is unavailable"),
            /** The server is stopping, or does not have the role. */
            NOT_RECEIVING("the server is not receiving");

            private final String text;

            Cause(String text) {
                this.text = text;
            }

            /** Returns words for the sender. */
            public String text() {
                return text;
            }
        }
    }

    /**
     * No: sending the same again will not help until someone changes something.
     *
     * @param text names the cause, for the sender
     */
    record Refused(Reason reason, String text) implements Receipt {

        /** Why not. */
        public enum Reason {
            WRONG_SECRET,
            DISABLED,
            UNKNOWN_DEVICE,
            TOO_LARGE
        }
    }
}
