/** Where settings come from and how they are read, with those that several commands share. */
@NullMarked
package dev.weir.bootstrap.settings;

import org.jspecify.annotations.NullMarked;
