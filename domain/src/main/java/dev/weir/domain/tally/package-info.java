/** Counting where messages ended. */
@NullMarked
package dev.weir.domain.tally;

import org.jspecify.annotations.NullMarked;
