package dev.weir.benchmarks.ingest;

/** Work that goes on by itself while it is asked, about ten times a second, how far it has come. */
interface Progress {
    long done() throws Exception;
}
