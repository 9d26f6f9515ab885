/** Taking readings in: Weir beside its peers, on one workload. */
@NullMarked
package dev.weir.benchmarks.ingest;

import org.jspecify.annotations.NullMarked;
