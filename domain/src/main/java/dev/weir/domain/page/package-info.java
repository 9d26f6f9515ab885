/** Limits on what one read returns. */
@NullMarked
package dev.weir.domain.page;

import org.jspecify.annotations.NullMarked;
