/** Checks and quoting for text that outsiders supply. */
@NullMarked
package dev.weir.domain.text;

import org.jspecify.annotations.NullMarked;
