package dev.weir.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.Map;

/** How a command that ran in this JVM ended. */
record Outcome(int status, String out, String err) {
    static Outcome of(Object... args) {
        return of(Map.of(), args);
    }

    static Outcome of(Map<String, String> environment, Object... args) {
        var out = new StringWriter();
        var err = new StringWriter();
        int status = Main.run(
                Arrays.stream(args).map(String::valueOf).toArray(String[]::new),
                environment,
                new PrintWriter(out, true),
                new PrintWriter(err, true));
        return new Outcome(status, out.toString(), err.toString());
    }

    void assertFailed(int expectedStatus, String... causes) {
        assertThat(err.lines()).singleElement().asString().startsWith("weir: ").contains(causes);
        assertThat(status).isEqualTo(expectedStatus);
    }
}
