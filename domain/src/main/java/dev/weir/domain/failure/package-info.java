/** How ports report failure. */
@NullMarked
package dev.weir.domain.failure;

import org.jspecify.annotations.NullMarked;
