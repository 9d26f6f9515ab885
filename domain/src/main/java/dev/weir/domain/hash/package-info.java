/** The hash behind fingerprints and stored secrets. */
@NullMarked
package dev.weir.domain.hash;

import org.jspecify.annotations.NullMarked;
