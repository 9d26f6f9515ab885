/** Which of a device's readings is its latest, and the port that keeps the feed of them. */
@NullMarked
package dev.weir.domain.latest;

import org.jspecify.annotations.NullMarked;
