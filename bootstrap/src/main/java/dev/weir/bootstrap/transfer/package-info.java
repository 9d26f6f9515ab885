/** The commands that move readings between the store and files: import and export. */
@NullMarked
package dev.weir.bootstrap.transfer;

import org.jspecify.annotations.NullMarked;
