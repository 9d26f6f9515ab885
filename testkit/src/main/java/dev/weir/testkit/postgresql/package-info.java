/** A real PostgreSQL, and PgBouncer, for tests. */
@Internal
@NullMarked
package dev.weir.testkit.postgresql;

import dev.weir.domain.Internal;
import org.jspecify.annotations.NullMarked;
