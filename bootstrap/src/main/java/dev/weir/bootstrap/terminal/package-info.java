/** Output for a person at a terminal. */
@NullMarked
package dev.weir.bootstrap.terminal;

import org.jspecify.annotations.NullMarked;
