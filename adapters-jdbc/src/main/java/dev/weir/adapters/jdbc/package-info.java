/** The storage ports on SQLite and MariaDB, and a cache for any device registry. */
@NullMarked
package dev.weir.adapters.jdbc;

import org.jspecify.annotations.NullMarked;
