package dev.weir.benchmarks.ingest;

import dev.weir.benchmarks.Report;
import dev.weir.benchmarks.Site;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;

/** A peer that is only JDBC calls on a new store: it has no network to serve and no frames to check. */
abstract class SqlPeer implements Peer {
    final Site site;
    final Writers writers = new Writers();

    SqlPeer(Site.Engine engine) throws IOException {
        site = new Site(engine);
    }

    /** Writes until the writers are stopped. */
    abstract void write(Connection connection) throws SQLException;

    /** Returns a query for the number of readings that are stored. */
    abstract String countQuery();

    Connection connect() throws SQLException {
        return site.connect();
    }

    final Peer start(int connections) {
        writers.start(connections, () -> {
            try (Connection connection = connect()) {
                write(connection);
            }
        });
        return this;
    }

    @Override
    public final long done() throws Exception {
        return writers.done();
    }

    @Override
    public final void stopAndAudit() throws Exception {
        writers.stop();
        long stored = site.number(countQuery());
        Report.require(stored == done(), done() + " readings were committed, and " + stored + " are stored");
        Report.line("    audit: %,d committed and stored", stored);
    }

    @Override
    public void close() {
        site.close();
    }
}
