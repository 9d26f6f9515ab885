/** What a device protocol implements. Start at {@link dev.weir.adapters.tcp.codec.Codec}. */
@NullMarked
package dev.weir.adapters.tcp.codec;

import org.jspecify.annotations.NullMarked;
