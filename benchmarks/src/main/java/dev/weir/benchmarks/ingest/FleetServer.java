package dev.weir.benchmarks.ingest;

import java.io.IOException;

/** A server that the C client can load. */
interface FleetServer extends AutoCloseable {
    FleetProcess connect(FleetProgram program, FleetProgram.Shape shape) throws IOException;

    /** Lets the fleet finish, and fails unless the server has kept what it acknowledged. */
    void audit(FleetProcess fleet) throws Exception;

    @Override
    void close() throws IOException;
}
