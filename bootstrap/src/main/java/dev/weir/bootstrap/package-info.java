/** Configuration, wiring and the {@code weir} command. Nothing here or below is an API: embedders start from the core. */
@NullMarked
package dev.weir.bootstrap;

import org.jspecify.annotations.NullMarked;
