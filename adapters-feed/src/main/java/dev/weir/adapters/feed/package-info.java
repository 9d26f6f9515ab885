/** Feeds and device history over HTTP. {@link dev.weir.adapters.feed.FeedRoutes} is the way in. */
@NullMarked
package dev.weir.adapters.feed;

import org.jspecify.annotations.NullMarked;
