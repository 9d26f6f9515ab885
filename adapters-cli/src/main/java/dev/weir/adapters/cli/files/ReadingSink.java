package dev.weir.adapters.cli.files;

import dev.weir.domain.message.Arrival;

/** Takes what the rows of a file turn out to be. A line may give several readings, and lines may come late. */
public interface ReadingSink {
    /** Drops it all. */
    ReadingSink NONE = new ReadingSink() {
        @Override
        public void accept(long line, Arrival reading) {}

        @Override
        public void reject(long line, String cause) {}

        @Override
        public void passOver(long line, String cause) {}
    };

    void accept(long line, Arrival reading);

    void reject(long line, String cause);

    /** The line is neither a reading nor a fault. */
    void passOver(long line, String cause);
}
