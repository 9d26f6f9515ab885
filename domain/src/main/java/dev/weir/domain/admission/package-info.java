/** Slowing devices down before the server falls behind. */
@NullMarked
package dev.weir.domain.admission;

import org.jspecify.annotations.NullMarked;
