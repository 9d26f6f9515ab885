package dev.weir.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.Stream;

/** Runs commands in this JVM, each with the same flags at its end. */
record Shell(Object... flags) {
    Outcome run(Object... args) {
        return Outcome.of(
                Stream.concat(Arrays.stream(args), Arrays.stream(flags)).toArray());
    }

    /** Returns what a command prints, which must succeed. */
    String out(Object... args) {
        Outcome outcome = run(args);
        assertThat(outcome.status()).as(outcome.err()).isZero();
        return outcome.out();
    }

    JsonNode json(Object... args) throws IOException {
        return new ObjectMapper()
                .readTree(out(
                        Stream.concat(Arrays.stream(args), Stream.of("--json")).toArray()));
    }
}
