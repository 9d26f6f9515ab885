/** Weir's routes in a Jakarta Servlet 6 container. It needs no Undertow. */
@NullMarked
package dev.weir.support.servlet;

import org.jspecify.annotations.NullMarked;
