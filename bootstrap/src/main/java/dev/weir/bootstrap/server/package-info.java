/** The wiring of a node, and the commands that run one or a part of one: serve, bus and settle. */
@NullMarked
package dev.weir.bootstrap.server;

import org.jspecify.annotations.NullMarked;
