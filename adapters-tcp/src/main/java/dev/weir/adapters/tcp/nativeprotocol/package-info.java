/** Weir's own device protocol. */
@NullMarked
package dev.weir.adapters.tcp.nativeprotocol;

import org.jspecify.annotations.NullMarked;
