/** The storage ports in memory: the plainest statement of what each must do. */
@NullMarked
package dev.weir.testkit.memory;

import org.jspecify.annotations.NullMarked;
