package dev.weir.adapters.cli.admin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.adapters.cli.terminal.Action;
import dev.weir.adapters.cli.terminal.Output;
import dev.weir.adapters.cli.terminal.Output.Column;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "token",
        description = "Manage the tokens of services, customers and monitors.",
        subcommands = {TokenCommand.Add.class, TokenCommand.Show.class, TokenCommand.Revoke.class})
public final class TokenCommand {

    @Command(name = "add", description = "Make a token, and print its secret this once.", sortOptions = false)
    static final class Add implements Action {
        @Parameters(paramLabel = "NAME", description = "Who it is for.")
        String name = "";

        @Option(names = "--read", split = ",", paramLabel = "FEED", description = "What it may read.")
        List<String> read = new ArrayList<>();

        @Option(names = "--append", split = ",", paramLabel = "FEED", description = "What it may append to.")
        List<String> append = new ArrayList<>();

        @Option(
                names = "--devices",
                paramLabel = "PREFIX[,PREFIX...]",
                description = "Confine it to the devices whose ids start so, as in acme/. It reads their history and"
                        + " series, and without --read their part of readings, latest and devices.")
        List<String> devices = new ArrayList<>();

        @Option(names = "--monitor", description = "Let it read /status and /metrics, and nothing else.")
        boolean monitor;

        @Mixin
        Output output = new Output();

        @Mixin
        ClientOptions server = new ClientOptions();

        @Override
        public boolean run(PrintWriter out) throws IOException, InterruptedException {
            if (read.isEmpty() && append.isEmpty() && devices.isEmpty() && !monitor) {
                throw new IllegalArgumentException(
                        "say what the token may do, with --read, --append, --devices or --monitor");
            }
            ObjectNode token = JsonNodeFactory.instance.objectNode().put("name", name);
            read.stream().map(String::strip).forEach(token.putArray("read")::add);
            append.stream().map(String::strip).forEach(token.putArray("append")::add);
            if (!devices.isEmpty()) {
                // Empty prefixes are kept, for the server to refuse: dropping them all would open every device.
                devices.stream()
                        .flatMap(list -> Stream.of(list.split(", *", -1)))
                        .forEach(token.putArray("devices")::add);
            }
            if (monitor) {
                token.put("monitor", true);
            }
            JsonNode made = new AdminClient(server).post("/tokens", token.toString());
            output.result(made, made.path("secret").asText());
            return true;
        }
    }

    @Command(name = "list", description = "Print each token's name and what it may do.", sortOptions = false)
    static final class Show implements Action {
        private static final List<Column> COLUMNS = List.of(
                Column.of("NAME", "name"),
                Column.of("MADE", "createdAt"),
                new Column("READ", Show::reads),
                new Column("APPEND", token -> AdminClient.joined(token.path("append"))));

        @Mixin
        Output output = new Output();

        @Mixin
        ClientOptions server = new ClientOptions();

        @Override
        public boolean run(PrintWriter out) throws IOException, InterruptedException {
            output.list(new AdminClient(server).pages("/tokens"), "there are no tokens", COLUMNS);
            return true;
        }

        private static String reads(JsonNode token) {
            if (token.path("monitor").asBoolean()) {
                return "/status,/metrics (monitor)";
            }
            String feeds = AdminClient.joined(token.path("read"));
            return token.has("devices")
                    ? feeds + " (devices " + AdminClient.joined(token.path("devices")) + ")"
                    : feeds;
        }
    }

    @Command(name = "revoke", description = "End a token, and the streams that it has open.", sortOptions = false)
    static final class Revoke implements Action {
        @Parameters(paramLabel = "NAME", description = "As 'weir token list' shows it.")
        String name = "";

        @Mixin
        Output output = new Output();

        @Mixin
        ClientOptions server = new ClientOptions();

        @Override
        public boolean run(PrintWriter out) throws IOException, InterruptedException {
            new AdminClient(server).delete("/tokens/" + AdminClient.segment(name));
            output.result(JsonNodeFactory.instance.objectNode().put("revoked", name), "revoked " + name);
            return true;
        }
    }
}
