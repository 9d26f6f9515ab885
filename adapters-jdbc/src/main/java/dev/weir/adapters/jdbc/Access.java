package dev.weir.adapters.jdbc;

/** What a transaction is for. */
enum Access {
    /** Its queries see one snapshot. */
    READ,
    /** It begins by taking a lock, and then sees all that the lock's earlier holders committed. */
    WRITE
}
