/** A device that keeps its readings on disk until a Weir server has acknowledged them. */
@NullMarked
package dev.weir.client.device;

import org.jspecify.annotations.NullMarked;
