package dev.weir.adapters.cli.admin;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.adapters.cli.terminal.Action;
import dev.weir.adapters.cli.terminal.Output;
import dev.weir.adapters.cli.terminal.Table;
import dev.weir.adapters.cli.terminal.Words;
import dev.weir.domain.internal.Text;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "status", description = "Show where the messages are, and what holds a server back.")
public final class StatusCommand implements Action {
    private static final List<String> PLACES = List.of("stored", "duplicates", "quarantined", "erased", "dropped");

    private static final List<String> SOURCE_COUNTS =
            List.of("received", "stored", "duplicates", "ignored", "quarantined", "unidentified");

    @Mixin
    Output output = new Output();

    @Mixin
    ClientOptions server = new ClientOptions();

    @Override
    public boolean run(PrintWriter out) throws IOException, InterruptedException {
        var admin = new AdminClient(server);
        JsonNode status;
        try {
            status = admin.get("/status");
        } catch (AdminClient.UnavailableException e) {
            // That is when an operator most needs an answer, and this route gives one from memory.
            print(admin.get("/pipeline"), out);
            throw new IOException("these figures are from the server's memory: " + e.getMessage(), e);
        }
        print(status, out);
        return true;
    }

    private void print(JsonNode status, PrintWriter out) {
        if (output.json) {
            out.println(status);
            return;
        }
        out.println(Text.escape(status.path("summary").asText()));
        status.path("warnings").forEach(warning -> out.println("Warning: " + Text.escape(warning.asText())));
        out.println();
        var facts = new Table(out, 2)
                .row("roles", AdminClient.joined(status.path("roles")))
                .row("connections", connections(status.path("connections")))
                .row("throttling", throttling(status.path("throttling")))
                .row("backlog", backlog(status));
        PLACES.forEach(place -> facts.row(place, Words.number(status.path(place).asLong())));
        facts.flush();
        out.println();
        var steps = new Table(out, 4).row("STEP", "PER SECOND", "MS A BATCH", "BUSY");
        for (JsonNode step : status.path("steps")) {
            steps.row(
                    step.path("step").asText(),
                    Words.number(Math.round(step.path("perSecond").asDouble())),
                    String.format(Locale.ROOT, "%.1f", step.path("batchMs").asDouble()),
                    Math.round(step.path("busy").asDouble() * 100) + "%");
        }
        steps.flush();
        if (!status.path("sources").isEmpty()) {
            out.println();
            printSources(status.path("sources"), out);
        }
        if (!status.path("consumers").isEmpty()) {
            out.println();
            printConsumers(status.path("consumers"), out);
        }
    }

    private static void printConsumers(JsonNode consumers, PrintWriter out) {
        var table = new Table(out, 5).row("CONSUMER", "FEED", "LAG", "FAILURES", "LAST ERROR");
        for (JsonNode consumer : consumers) {
            table.row(
                    consumer.path("name").asText(),
                    consumer.path("feed").asText(),
                    Words.number(consumer.path("lag").asLong()),
                    Words.number(consumer.path("failures").asLong()),
                    (consumer.at("/lastError/at").asText() + " "
                                    + consumer.at("/lastError/message").asText())
                            .strip());
        }
        table.flush();
    }

    private static void printSources(JsonNode sources, PrintWriter out) {
        var table = new Table(out, 9)
                .row(
                        "SOURCE",
                        "BROKER",
                        "RECEIVED",
                        "STORED",
                        "DUPLICATES",
                        "IGNORED",
                        "QUARANTINED",
                        "NO IDENTITY",
                        "LAST ERROR");
        for (JsonNode source : sources) {
            var cells = new ArrayList<>(
                    List.of(source.path("name").asText(), source.path("broker").asText("")));
            SOURCE_COUNTS.forEach(
                    count -> cells.add(Words.number(source.path(count).asLong())));
            cells.add(
                    source.hasNonNull("lastError")
                            ? source.path("lastErrorAt").asText() + " "
                                    + source.path("lastError").asText()
                            : "");
            table.row(cells.toArray(String[]::new));
        }
        table.flush();
    }

    private static String connections(JsonNode connections) {
        return connections.properties().stream()
                .map(open -> open.getKey() + " " + Words.number(open.getValue().asLong()))
                .collect(Collectors.joining(", "));
    }

    private static String throttling(JsonNode throttling) {
        return throttling.hasNonNull("reason")
                ? throttling.path("stage").asText() + ", because of "
                        + throttling.path("reason").asText().replace('_', ' ')
                : "none";
    }

    private static String backlog(JsonNode status) {
        long messages = status.path("backlog").asLong();
        Duration age = Duration.ofMillis(status.path("backlogAgeMs").asLong());
        Duration drain = Duration.ofMillis(status.path("drainMs").asLong());
        return Words.number(messages)
                + (messages == 0 ? "" : ", the oldest for " + Words.duration(age))
                + (drain.isZero() ? "" : "; drained in " + Words.duration(drain));
    }
}
