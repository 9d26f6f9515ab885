/** Time, as the core sees it. */
@NullMarked
package dev.weir.domain.time;

import org.jspecify.annotations.NullMarked;
