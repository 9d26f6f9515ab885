/** The rules that keep the bus within its memory: one budget for all queues, and the slowing of senders. */
@NullMarked
package dev.weir.domain.bus.flow;

import org.jspecify.annotations.NullMarked;
