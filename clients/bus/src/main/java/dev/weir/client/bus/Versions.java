package dev.weir.client.bus;

/** Follows changes to the services or subscriptions on their way to the bus. Each change has the next number. */
final class Versions {
    long wanted;
    long sent;
    long confirmed;
}
