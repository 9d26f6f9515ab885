package dev.weir.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testkit.Prerequisite;
import dev.weir.testkit.postgresql.PostgreSqlServer;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** MariaDB's or PostgreSQL's own client programs, on a database of the tests' server. */
record DatabaseTools(String url) {

    void dump(Path file) throws Exception {
        ProcessBuilder dump = isMariaDb()
                ? mariaDb("mariadb-dump", "--single-transaction", "--hex-blob")
                : postgreSql("pg_dump", "--format=custom", database());
        run(dump.redirectOutput(file.toFile()));
    }

    /** Replaces the database with what the dump holds. */
    void restore(Path file) throws Exception {
        if (isMariaDb()) {
            run(mariaDb("mariadb", "-e", "DROP DATABASE %1$s; CREATE DATABASE %1$s".formatted(database())));
            run(mariaDb("mariadb").redirectInput(file.toFile()));
        } else {
            run(postgreSql("pg_restore", "--clean", "--single-transaction", "--dbname=" + database())
                    .redirectInput(file.toFile()));
        }
    }

    private boolean isMariaDb() {
        return url.startsWith("jdbc:mariadb:");
    }

    private ProcessBuilder mariaDb(String program, String... more) {
        Path found = Prerequisite.program(program, "dumps of MariaDB", "mariadb-client");
        ProcessBuilder command = command(found, List.of("--no-defaults", "--user=root"), more);
        command.command().add(database());
        return command;
    }

    private ProcessBuilder postgreSql(String program, String... more) {
        return command(PostgreSqlServer.program(program), List.of("--username=postgres"), more);
    }

    private ProcessBuilder command(Path program, List<String> first, String... more) {
        var words = new ArrayList<>(List.of(program.toString()));
        words.addAll(first);
        words.addAll(List.of("--host=127.0.0.1", "--port=" + address().getPort()));
        words.addAll(List.of(more));
        return new ProcessBuilder(words);
    }

    private String database() {
        return address().getPath().substring(1);
    }

    private URI address() {
        return URI.create(url.substring("jdbc:".length()));
    }

    private static void run(ProcessBuilder command) throws Exception {
        Process process = command.start();
        String errors = new String(process.getErrorStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(errors).isZero();
    }
}
