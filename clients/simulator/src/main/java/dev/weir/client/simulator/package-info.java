/** A fleet of simulated devices on real sockets, and the audit of what a server made of their readings. */
@NullMarked
package dev.weir.client.simulator;

import org.jspecify.annotations.NullMarked;
