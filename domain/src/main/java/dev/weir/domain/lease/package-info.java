/** How nodes that share a store take turns at the background work. */
@NullMarked
package dev.weir.domain.lease;

import org.jspecify.annotations.NullMarked;
