package dev.weir.testkit.postgresql;

import dev.weir.testkit.Ports;
import dev.weir.testkit.Prerequisite;
import java.nio.file.Path;
import java.util.List;

/** A private PgBouncer in transaction mode, which moves each transaction to another session if it has one. */
public final class PgBouncer implements AutoCloseable {
    private final int port = Ports.free();
    private final int serverPort;
    private final ServerFolder folder;
    private final Process process;

    /** Skips the test if PgBouncer is not installed. */
    public PgBouncer(PostgreSqlServer server) {
        Path program = Prerequisite.program("pgbouncer", "the PgBouncer suite", "pgbouncer");
        serverPort = server.port();
        folder = new ServerFolder(Path.of(System.getProperty("java.io.tmpdir")));
        Path users = folder.write("users", "\"postgres\" \"\"\n");
        Path settings = folder.write("pgbouncer.ini", """
                [databases]
                * = host=127.0.0.1 port=%s
                [pgbouncer]
                listen_addr = 127.0.0.1
                listen_port = %s
                unix_socket_dir =
                auth_type = trust
                auth_file = %s
                pool_mode = transaction
                server_round_robin = 1
                """.formatted(serverPort, port, users));
        process = folder.serve(List.of(), program, List.of(settings.toString()), inFrontOf(server.url("postgres")));
    }

    /** Returns the URL that reaches the same database through PgBouncer. */
    public String inFrontOf(String url) {
        return url.replace(":" + serverPort + "/", ":" + port + "/");
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        folder.delete();
    }
}
