/** Reads the numbers of a series from payloads. */
@NullMarked
package dev.weir.support.formats.series;

import org.jspecify.annotations.NullMarked;
