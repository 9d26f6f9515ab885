package dev.weir.adapters.zmq;

/** What an address of the bus is for. */
public enum Endpoint {
    /** Clients and workers, with REQ or DEALER sockets. */
    BROKER,
    /** Publishers, with PUB, XPUB or PUSH sockets. */
    PUBLISH,
    /** Subscribers, with SUB or XSUB sockets. */
    SUBSCRIBE
}
