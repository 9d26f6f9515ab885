/** The bus beside its peers, under load generators written in C. */
@NullMarked
package dev.weir.benchmarks.bus;

import org.jspecify.annotations.NullMarked;
