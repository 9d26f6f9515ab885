/**
 * Named consumers in the host's process. Start at {@link dev.weir.application.consume.ConsumerTask}.
 */
@Internal
@NullMarked
package dev.weir.application.consume;

import dev.weir.domain.Internal;
import org.jspecify.annotations.NullMarked;
