package dev.weir.bootstrap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "token",
        description = "Manage the tokens with which others read feeds and append to them.",
        subcommands = {TokenCommand.Add.class, TokenCommand.Show.class, TokenCommand.Revoke.class})
final class TokenCommand {

    @Command(name = "add", description = "Make a token, and print its secret this once.", sortOptions = false)
    static final class Add implements Action {
        @Parameters(paramLabel = "NAME", description = "Who it is for.")
        String name = "";

        @Option(names = "--read", split = ",", paramLabel = "FEED", description = "What it may read.")
        List<String> read = new ArrayList<>();

        @Option(names = "--append", split = ",", paramLabel = "FEED", description = "What it may append to.")
        List<String> append = new ArrayList<>();

        @Mixin
        ClientOptions server = new ClientOptions();

        @Override
        public boolean run(PrintWriter out) throws IOException, InterruptedException {
            if (read.isEmpty() && append.isEmpty()) {
                throw new IllegalArgumentException("name the token's feeds with --read or --append");
            }
            ObjectNode token = JsonNodeFactory.instance.objectNode().put("name", name);
            read.stream().map(String::strip).forEach(token.putArray("read")::add);
            append.stream().map(String::strip).forEach(token.putArray("append")::add);
            out.println(new AdminClient(server)
                    .post("/tokens", token)
                    .path("secret")
                    .asText());
            return true;
        }
    }

    @Command(name = "list", description = "Print each token's name and what it may do.", sortOptions = false)
    static final class Show implements Action {
        @Mixin
        ClientOptions server = new ClientOptions();

        @Override
        public boolean run(PrintWriter out) throws IOException, InterruptedException {
            for (JsonNode token : new AdminClient(server).get("/tokens")) {
                out.println("%-24s made %-24s  read %s  append %s"
                        .formatted(
                                token.path("name").asText(),
                                token.path("createdAt").asText(),
                                names(token.path("read")),
                                names(token.path("append"))));
            }
            return true;
        }

        private static String names(JsonNode feeds) {
            var names = new StringJoiner(",").setEmptyValue("-");
            feeds.forEach(feed -> names.add(feed.asText()));
            return names.toString();
        }
    }

    @Command(name = "revoke", description = "End a token, and the streams that it has open.", sortOptions = false)
    static final class Revoke implements Action {
        @Parameters(paramLabel = "NAME", description = "As 'weir token list' shows it.")
        String name = "";

        @Mixin
        ClientOptions server = new ClientOptions();

        @Override
        public boolean run(PrintWriter out) throws IOException, InterruptedException {
            new AdminClient(server).delete("/tokens/" + AdminClient.segment(name));
            out.println("revoked " + name);
            return true;
        }
    }
}
