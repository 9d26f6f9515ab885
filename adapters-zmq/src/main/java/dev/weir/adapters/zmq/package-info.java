/** The bus's proxy and broker, for ZeroMQ sockets and for callers in this process. Start at {@link ZmqBus}. */
@NullMarked
package dev.weir.adapters.zmq;

import org.jspecify.annotations.NullMarked;
