/** Publishing, subscribing, serving and requesting on a Weir bus. Begin with {@link dev.weir.client.bus.BusClient}. */
@NullMarked
package dev.weir.client.bus;

import org.jspecify.annotations.NullMarked;
