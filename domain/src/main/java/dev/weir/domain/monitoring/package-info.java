/** What a node measures of itself, and what it concludes. */
@NullMarked
package dev.weir.domain.monitoring;

import org.jspecify.annotations.NullMarked;
