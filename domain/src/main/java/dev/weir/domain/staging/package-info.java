/** Where messages are safe between receiving and settling. */
@NullMarked
package dev.weir.domain.staging;

import org.jspecify.annotations.NullMarked;
