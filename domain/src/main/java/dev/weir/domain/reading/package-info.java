/** What is stored, and a device's history of it. */
@NullMarked
package dev.weir.domain.reading;

import org.jspecify.annotations.NullMarked;
