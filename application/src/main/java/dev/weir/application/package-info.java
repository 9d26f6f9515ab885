/** The use cases. Start at {@link dev.weir.application.Weir#builder}. */
@NullMarked
package dev.weir.application;

import org.jspecify.annotations.NullMarked;
