/**
 * What Weir's HTTP adapters share: routing, reading bodies, credentials, replies and problem documents, on any
 * server that can be an {@link dev.weir.support.web.Exchange}. It is internal, and may change in any release.
 *
 * <p>A {@link dev.weir.support.web.Router} matches a {@link dev.weir.support.web.Request} to a {@link
 * dev.weir.support.web.Route}, and refuses input that the route does not declare. The route's endpoint answers through a
 * {@link dev.weir.support.web.Call}, with a {@link dev.weir.support.web.Reply} or by throwing a {@link
 * dev.weir.support.web.Problem}.
 */
@Internal
@NullMarked
package dev.weir.support.web;

import dev.weir.domain.Internal;
import org.jspecify.annotations.NullMarked;
