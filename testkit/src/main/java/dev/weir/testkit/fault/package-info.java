/** Making storage fail, stall or lose its answer, on cue. */
@NullMarked
package dev.weir.testkit.fault;

import org.jspecify.annotations.NullMarked;
