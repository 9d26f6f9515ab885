/** The commands that ask a running server, over HTTP. */
@NullMarked
package dev.weir.bootstrap.admin;

import org.jspecify.annotations.NullMarked;
