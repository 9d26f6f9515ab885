/** Helpers for text, hashes, ranges and logs that the core and the adapters share. */
@Internal
@NullMarked
package dev.weir.domain.internal;

import dev.weir.domain.Internal;
import org.jspecify.annotations.NullMarked;
