/** Codec 8 and Codec 8 Extended, as Teltonika's trackers speak them. */
@NullMarked
package dev.weir.adapters.tcp.teltonika;

import org.jspecify.annotations.NullMarked;
