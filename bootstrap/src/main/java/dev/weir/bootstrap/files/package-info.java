/** Readings and devices as CSV and NDJSON files. */
@NullMarked
package dev.weir.bootstrap.files;

import org.jspecify.annotations.NullMarked;
