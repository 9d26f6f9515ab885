/** Ordered entries that readers follow with a cursor. */
@NullMarked
package dev.weir.domain.feed;

import org.jspecify.annotations.NullMarked;
