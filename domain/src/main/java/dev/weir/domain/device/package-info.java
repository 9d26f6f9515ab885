/** Devices, and the registry that knows them. */
@NullMarked
package dev.weir.domain.device;

import org.jspecify.annotations.NullMarked;
