/** A real MariaDB for tests. */
@NullMarked
package dev.weir.testkit.mariadb;

import org.jspecify.annotations.NullMarked;
