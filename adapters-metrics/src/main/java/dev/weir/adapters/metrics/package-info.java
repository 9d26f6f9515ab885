/** The core's monitoring figures as Micrometer's meters. */
@NullMarked
package dev.weir.adapters.metrics;

import org.jspecify.annotations.NullMarked;
