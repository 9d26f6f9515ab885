/** The bytes of the native protocol as a device writes and reads them, with no I/O. */
@NullMarked
package dev.weir.client.device.wire;

import org.jspecify.annotations.NullMarked;
