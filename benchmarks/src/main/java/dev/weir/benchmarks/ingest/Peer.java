package dev.weir.benchmarks.ingest;

import java.io.IOException;

/** A contender other than Weir. It works from its creation on, and counts distinct readings. */
interface Peer extends Progress, AutoCloseable {
    /** Fails unless the store holds just what was acknowledged. */
    void stopAndAudit() throws Exception;

    @Override
    void close() throws IOException;
}
