/** Opening the store, and the commands that look after it: backup, migrate and renew-epochs. */
@NullMarked
package dev.weir.bootstrap.store;

import org.jspecify.annotations.NullMarked;
