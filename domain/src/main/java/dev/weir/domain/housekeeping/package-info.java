/** What keeps feeds and readings from growing for ever: compaction and retention. */
@NullMarked
package dev.weir.domain.housekeeping;

import org.jspecify.annotations.NullMarked;
