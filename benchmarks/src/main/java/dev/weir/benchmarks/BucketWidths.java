package dev.weir.benchmarks;

import java.util.List;
import picocli.CommandLine.Option;

/** The widths of the identity index's time buckets to compare. */
final class BucketWidths {
    @Option(names = "--bucket-minutes", split = ",", description = "Default: 5, which is what a new store gets.")
    List<Integer> minutes = List.of(5);
}
