/** Removing all that a device has sent. */
@NullMarked
package dev.weir.domain.erasure;

import org.jspecify.annotations.NullMarked;
