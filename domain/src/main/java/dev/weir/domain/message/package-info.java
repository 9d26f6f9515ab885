/** What arrives from a device, and what makes two arrivals the same. */
@NullMarked
package dev.weir.domain.message;

import org.jspecify.annotations.NullMarked;
