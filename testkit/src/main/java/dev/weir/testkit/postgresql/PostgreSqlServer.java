package dev.weir.testkit.postgresql;

import dev.weir.testkit.Ports;
import dev.weir.testkit.Prerequisite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A private {@code postgres}, in a temporary folder and on a free loopback port. Needs the driver to connect. */
public final class PostgreSqlServer implements AutoCloseable {

    // Debian keeps the programs of each version here, off the PATH.
    private static final Path VERSIONS = Path.of("/usr/lib/postgresql");
    private static final Path TEMPORARY = Path.of(System.getProperty("java.io.tmpdir"));
    private static @Nullable PostgreSqlServer shared;

    private final ServerFolder folder;
    private final int port = Ports.free();
    private final List<String> settings;
    private final AtomicInteger names = new AtomicInteger();
    private final Thread cleaner = new Thread(this::destroy, "postgresql-cleaner");
    private volatile @Nullable Process process;

    private PostgreSqlServer(Path parent, List<String> settings) {
        this.folder = new ServerFolder(parent);
        this.settings = settings;
        Runtime.getRuntime().addShutdownHook(cleaner);
    }

    /** Returns one server for the whole JVM, which ends with it. Skips the test if PostgreSQL is not installed. */
    public static synchronized PostgreSqlServer shared() {
        if (shared == null) {
            shared = start();
        }
        return shared;
    }

    /**
     * Starts a server with its defaults and these settings, such as {@code fsync=off}. Its databases sort text as English
     * does, and not by bytes. Skips the test if PostgreSQL is not installed.
     */
    public static PostgreSqlServer start(String... settings) {
        return startIn(TEMPORARY, settings);
    }

    /** Starts a server whose data is in a new folder below {@code parent}. */
    public static PostgreSqlServer startIn(Path parent, String... settings) {
        Path initdb = program("initdb");
        var server = new PostgreSqlServer(parent, List.of(settings));
        server.folder.run(
                initdb,
                List.of(
                        "--pgdata=data",
                        "--username=postgres",
                        "--auth=trust",
                        "--encoding=UTF8",
                        "--locale=C",
                        "--locale-provider=icu",
                        "--icu-locale=en",
                        "--no-sync"));
        server.restart();
        return server;
    }

    /** Starts a hot standby that streams from this server. */
    public PostgreSqlServer startStandby() {
        var standby = new PostgreSqlServer(TEMPORARY, settings);
        standby.folder.run(
                program("pg_basebackup"),
                List.of(
                        "--pgdata=data",
                        "--host=127.0.0.1",
                        "--port=" + port,
                        "--username=postgres",
                        "--checkpoint=fast",
                        "--write-recovery-conf",
                        "--no-sync"));
        standby.restart();
        return standby;
    }

    /** Returns the path of one of PostgreSQL's programs, such as {@code pg_dump}. Skips the test if there is none. */
    public static Path program(String name) {
        Optional<Path> found = newestInDebian(name).or(() -> Prerequisite.find(name));
        Prerequisite.require(found.isPresent(), "the PostgreSQL suites", "postgresql");
        return found.orElseThrow();
    }

    private static Optional<Path> newestInDebian(String name) {
        try (Stream<Path> versions = Files.list(VERSIONS)) {
            return versions.map(version -> version.resolve("bin").resolve(name))
                    .filter(Files::isExecutable)
                    .max(Comparator.naturalOrder());
        } catch (IOException notDebian) {
            return Optional.empty();
        }
    }

    /** Creates an empty database, and returns its JDBC URL. The clauses follow CREATE DATABASE and its name. */
    public String newDatabase(String... clauses) {
        String name = "weir" + names.incrementAndGet();
        execute("CREATE DATABASE " + name + " " + String.join(" ", clauses));
        return url(name);
    }

    /** Creates an empty schema, which is much quicker than a database, and returns a JDBC URL that uses only it. */
    public String newSchema() {
        String name = "weir" + names.incrementAndGet();
        execute("CREATE SCHEMA " + name);
        return url("postgres") + "&currentSchema=" + name;
    }

    /** Runs SQL as the superuser, in the database {@code postgres}. */
    public void execute(String sql) {
        try (Connection connection = DriverManager.getConnection(url("postgres"));
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    public String url(String database) {
        return "jdbc:postgresql://127.0.0.1:" + port + "/" + database + "?user=postgres";
    }

    public int port() {
        return port;
    }

    /** Writes a file that only the server can read, such as its private key, and returns its path. */
    public Path write(String name, String text) {
        return folder.write(name, text);
    }

    /** Ends the server as a crash does, with nothing more written, and keeps its data. */
    public void kill() {
        Process running = process;
        if (running != null && running.isAlive()) {
            // After kill -9 its shared memory would stay allocated, and block a restart until all children had gone.
            folder.run(program("pg_ctl"), List.of("stop", "--pgdata=data", "--mode=immediate", "--no-wait"));
            running.onExit().join();
        }
    }

    /** Starts the server on its data and port, and returns once it takes connections. These settings come last. */
    public void restart(String... more) {
        restartUnder(List.of(), more);
    }

    /** Does as {@link #restart} does, through a launcher such as {@code strace}. */
    public void restartUnder(List<String> launcher, String... more) {
        List<String> own = List.of("port=" + port, "listen_addresses=127.0.0.1", "unix_socket_directories=");
        var arguments = new ArrayList<>(List.of("-D", folder.resolve("data").toString()));
        Stream.of(own, settings, List.of(more)).flatMap(List::stream).forEach(each -> arguments.add("--" + each));
        process = folder.serve(launcher, program("postgres"), arguments, url("postgres"));
    }

    @Override
    public void close() {
        destroy();
        Runtime.getRuntime().removeShutdownHook(cleaner);
    }

    private void destroy() {
        kill();
        folder.delete();
    }
}
