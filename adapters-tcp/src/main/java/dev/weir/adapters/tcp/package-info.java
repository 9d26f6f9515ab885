/** A TCP server that takes messages from devices, in any protocol that has a codec. */
@NullMarked
package dev.weir.adapters.tcp;

import org.jspecify.annotations.NullMarked;
