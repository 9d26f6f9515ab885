/** Storing each message once. */
@NullMarked
package dev.weir.domain.deduplication;

import org.jspecify.annotations.NullMarked;
