/** What a host needs to serve Weir's routes: the routes themselves, and what its users may do. */
@NullMarked
package dev.weir.support.http;

import org.jspecify.annotations.NullMarked;
