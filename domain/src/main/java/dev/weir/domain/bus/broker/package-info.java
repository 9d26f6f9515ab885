/** The broker's rules, as a state machine with no threads, no sockets and no clock of its own. */
@NullMarked
package dev.weir.domain.bus.broker;

import org.jspecify.annotations.NullMarked;
