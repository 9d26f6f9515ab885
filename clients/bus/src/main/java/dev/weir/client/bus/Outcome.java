package dev.weir.client.bus;

/** How a call ended. Each ends once, in one of these two ways. */
public sealed interface Outcome {

    record Reply(Body body) implements Outcome {}

    /**
     * The call ended without a reply.
     *
     * @param text the detail, such as a worker's own words; may be empty
     */
    record Nack(NackReason reason, String text) implements Outcome {}
}
