/** The storage ports, together. */
@NullMarked
package dev.weir.domain.storage;

import org.jspecify.annotations.NullMarked;
