/** Tools for testing Weir, and code that embeds or extends it. */
@NullMarked
package dev.weir.testkit;

import org.jspecify.annotations.NullMarked;
