/**
 * Weir's values, rules and ports. It depends on nothing but the JDK. These are all of the ports; each one's page states
 * its atomicity, durability, threading and failures.
 *
 * <h2>Called by adapters</h2>
 *
 * <ul>
 *   <li>{@link dev.weir.domain.reception.Reception} takes messages from a transport, and answers once they are safe
 * </ul>
 *
 * <h2>Storage</h2>
 *
 * <p>{@link dev.weir.domain.storage.Storage} has three parts, which share no transaction.
 *
 * <ul>
 *   <li>{@link dev.weir.domain.staging.Staging} keeps acknowledged messages until they are settled
 *   <li>{@link dev.weir.domain.device.DeviceRegistry} knows the devices
 *   <li>{@link dev.weir.domain.storage.ReadingStore} keeps the readings, through the ports in the next list
 * </ul>
 *
 * <h2>The reading store</h2>
 *
 * <ul>
 *   <li>{@link dev.weir.domain.reading.Deduplication} stores each message if it is absent, and numbers it
 *   <li>{@link dev.weir.domain.reading.History} reads readings back, by device and time or by position
 *   <li>{@link dev.weir.domain.reading.Quarantine} holds what may not be stored
 *   <li>{@link dev.weir.domain.reading.Erasures} removes a device's data
 *   <li>{@link dev.weir.domain.feed.FeedPublication} serves the feeds, and appends to those that users make
 *   <li>{@link dev.weir.domain.feed.LatestReadings} keeps each device's newest reading
 *   <li>{@link dev.weir.domain.feed.Housekeeping} applies retention and compaction
 *   <li>{@link dev.weir.domain.feed.OutboxQueue} moves what hosts have committed into the feeds
 *   <li>{@link dev.weir.domain.feed.ConsumerCursors} keeps the cursor of each named consumer
 *   <li>{@link dev.weir.domain.feed.ConsumerTokens} keeps access tokens
 *   <li>{@link dev.weir.domain.lease.Leases} lets nodes take turns, each write behind a {@link dev.weir.domain.lease.Fence}
 * </ul>
 *
 * <h2>Also called by the core</h2>
 *
 * <ul>
 *   <li>{@link dev.weir.domain.source.SourceFormat} reads what one kind of sender delivers
 *   <li>{@link dev.weir.domain.message.PayloadHook} decodes or checks a payload before it is stored
 *   <li>{@link dev.weir.domain.feed.Transactions} writes an event, or a consumer's cursor, together with the host's own rows
 *   <li>{@link dev.weir.domain.bus.Bus} publishes, subscribes and serves
 *   <li>{@link dev.weir.domain.monitoring.Monitor} receives each measurement
 *   <li>{@link dev.weir.domain.time.TimeSource} gives the time
 * </ul>
 *
 * <p>The stock server also loads each {@link dev.weir.domain.storage.StoragePlugin}, which swaps a part of storage.
 */
@NullMarked
package dev.weir.domain;

import org.jspecify.annotations.NullMarked;
