/** ArchUnit rules for any hexagonal project. Start at {@link dev.weir.testkit.architecture.Hexagon#builder}. */
@NullMarked
package dev.weir.testkit.architecture;

import org.jspecify.annotations.NullMarked;
