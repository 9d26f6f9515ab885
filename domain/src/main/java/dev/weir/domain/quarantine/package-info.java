/** Messages that were acknowledged but not stored, and why. */
@NullMarked
package dev.weir.domain.quarantine;

import org.jspecify.annotations.NullMarked;
