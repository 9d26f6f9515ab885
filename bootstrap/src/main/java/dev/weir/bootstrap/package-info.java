/** Configuration, wiring and the {@code weir} command. */
@NullMarked
package dev.weir.bootstrap;

import org.jspecify.annotations.NullMarked;
