/** The bus as the rest of a process sees it: the {@link dev.weir.domain.bus.Bus} port and its values. */
@NullMarked
package dev.weir.domain.bus;

import org.jspecify.annotations.NullMarked;
