/** A consumer that follows a feed of a Weir server, and keeps its place. */
@NullMarked
package dev.weir.client.feed;

import org.jspecify.annotations.NullMarked;
