/** How each device has behaved of late, as one node has seen it. */
@NullMarked
package dev.weir.domain.activity;

import org.jspecify.annotations.NullMarked;
