package dev.weir.domain.lease;

/** Work that one node at a time does for all. */
public enum Duty {
    SETTLING,
    /** Erasure, the latest feed, compaction and retention. */
    HOUSEKEEPING
}
