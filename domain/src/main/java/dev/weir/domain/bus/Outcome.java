package dev.weir.domain.bus;

/** How a request ended. */
public sealed interface Outcome {
    record Reply(Frames body) implements Outcome {}

    /** There will be no reply. The text is for people. */
    record Nack(NackReason reason, String text) implements Outcome {}
}
