package dev.weir.domain.message;

/**
 * The host's code that decodes or checks each payload before it is stored. A message keeps the identity of what the
 * device sent, so changing the hook makes no duplicates.
 *
 * <p><b>Threading.</b> Settling calls it, after the device was acknowledged, and so does a release from quarantine.
 * It may block, which delays all settling. Several threads may call at once, and a message may come more than once.
 *
 * <p><b>Failures.</b> Whatever it throws sends the message to quarantine as it was sent, with the cause.
 */
@FunctionalInterface
public interface PayloadHook {
    /** Returns what to store: the message's own payload, or a decoded form of it. */
    Payload apply(Message message) throws Exception;

    /** Says why a payload may not be stored. Unlike other exceptions, it is not logged. */
    final class Rejection extends Exception {
        private static final long serialVersionUID = 1;

        public Rejection(String cause) {
            super(cause);
        }
    }
}
