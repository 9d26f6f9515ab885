/** What each command is, and how it speaks to a person or a script. */
@NullMarked
package dev.weir.bootstrap.terminal;

import org.jspecify.annotations.NullMarked;
