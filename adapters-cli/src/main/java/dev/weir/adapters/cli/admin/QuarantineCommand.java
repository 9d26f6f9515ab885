package dev.weir.adapters.cli.admin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.adapters.cli.options.Values;
import dev.weir.adapters.cli.terminal.Action;
import dev.weir.adapters.cli.terminal.Output;
import dev.weir.adapters.cli.terminal.Output.Column;
import dev.weir.adapters.cli.terminal.Words;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.internal.Text;
import dev.weir.domain.reading.QuarantineReason;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "quarantine",
        description = "Decide on messages that were acknowledged, and then set aside.",
        subcommands = {QuarantineCommand.ListAll.class, QuarantineCommand.Release.class, QuarantineCommand.Drop.class})
public final class QuarantineCommand {
    private static String path(DeviceId device) {
        return "/quarantine/" + AdminClient.segment(device.value());
    }

    @Command(name = "list", description = "Print what waits and why, or one device's messages.")
    static final class ListAll implements Action {
        private static final int SHOWN_CHARS = 80;
        private static final List<Column> GROUPS = List.of(
                Column.of("DEVICE", "device"),
                new Column(
                        "MESSAGES", group -> Words.number(group.path("messages").asLong())),
                Column.of("FIRST", "firstReceivedAt"),
                Column.of("LAST", "lastReceivedAt"),
                Column.of("REASON", "reason"),
                Column.of("WHY", "detail"));
        private static final List<Column> MESSAGES = List.of(
                Column.of("RECEIVED", "receivedAt"),
                Column.of("ID", "messageId"),
                Column.of("REASON", "reason"),
                new Column("PAYLOAD", ListAll::payload));

        @Parameters(paramLabel = "DEVICE", arity = "0..1", description = "Print its messages, oldest first.")
        @Nullable
        String id;

        @Mixin
        Output output = new Output();

        @Mixin
        ClientOptions server = new ClientOptions();

        @Override
        public boolean run(PrintWriter out) throws IOException, InterruptedException {
            String path = id == null ? "/quarantine" : path(DeviceId.of(id));
            output.list(
                    new AdminClient(server).pages(path + "?limit=1000"),
                    id == null ? "quarantine is empty" : Text.quote(id) + " has nothing in quarantine",
                    id == null ? GROUPS : MESSAGES);
            return true;
        }

        private static String payload(JsonNode message) {
            return Text.shorten(
                    message.has("data")
                            ? message.path("data").toString()
                            : "base64 " + message.path("data_base64").asText(),
                    SHOWN_CHARS);
        }
    }

    @Command(
            name = "release",
            description = "Store what one device or all have in quarantine, mapping unmapped records again.",
            sortOptions = false)
    static final class Release implements Action {
        @Parameters(paramLabel = "DEVICE", arity = "0..1", description = "Its id. This does not register it.")
        @Nullable
        String id;

        @Option(
                names = "--all",
                description =
                        "Each device's. What may be forged, is unwanted or is no reading stays, unless --reason names it.")
        boolean all;

        @Option(names = "--register", description = "With --all, register the unknown devices, without a secret.")
        boolean register;

        @Mixin
        ReasonOption reason = new ReasonOption();

        @Mixin
        Output output = new Output();

        @Mixin
        ClientOptions server = new ClientOptions();

        @Override
        public boolean run(PrintWriter out) throws IOException, InterruptedException {
            if (all == (id != null)) {
                throw new IllegalArgumentException("name one device, or give --all");
            }
            if (id == null) {
                releaseAll();
            } else if (register) {
                throw new IllegalArgumentException("--register goes with --all; register one with 'weir device add'");
            } else {
                DeviceId device = DeviceId.of(id);
                JsonNode moved = new AdminClient(server).post(path(device) + "/release" + reason.query(), "");
                output.result(moved, released(moved, device.toString()));
            }
            return true;
        }

        private void releaseAll() throws IOException, InterruptedException {
            String query = (reason.only == null ? "?" : reason.query() + "&") + "register=" + register;
            ObjectNode total = AdminClient.JSON.createObjectNode();
            for (JsonNode part : new AdminClient(server).postAll("/quarantine/release" + query)) {
                part.properties()
                        .forEach(count -> total.put(
                                count.getKey(),
                                total.path(count.getKey()).asLong()
                                        + count.getValue().asLong()));
            }
            output.result(
                    total,
                    released(total, Words.count(total.path("devices").asLong(), "device"))
                            + "; registered "
                            + Words.count(total.path("registered").asLong(), "device")
                            + "; kept " + Words.count(total.path("kept").asLong(), "message") + " in quarantine");
        }

        private static String released(JsonNode moved, String whose) {
            long stored = moved.path("stored").asLong();
            long duplicates = moved.path("duplicates").asLong();
            return "released " + Words.count(stored + duplicates, "message") + " of " + whose + ": stored "
                    + Words.number(stored) + ", duplicates " + Words.number(duplicates);
        }
    }

    @Command(name = "drop", description = "Delete what a device has in quarantine. This cannot be undone.")
    static final class Drop implements Action {
        @Mixin
        DeviceArguments target = new DeviceArguments();

        @Mixin
        ReasonOption reason = new ReasonOption();

        @Override
        public boolean run(PrintWriter out) throws IOException, InterruptedException {
            JsonNode gone = new AdminClient(target.server).delete(path(target.id()) + reason.query());
            target.output.result(
                    gone, "dropped " + Words.count(gone.path("dropped").asLong(), "message") + " of " + target.id());
            return true;
        }
    }

    /** Narrows a command to the messages that are in quarantine for one reason. */
    static final class ReasonOption implements ITypeConverter<QuarantineReason> {

        @Option(
                names = "--reason",
                paramLabel = "REASON",
                converter = ReasonOption.class,
                description = "Only those with this reason, as 'weir quarantine list' shows it. Default: all.")
        @Nullable
        QuarantineReason only;

        @Override
        public QuarantineReason convert(String text) {
            return Values.choice(QuarantineReason.class, text);
        }

        String query() {
            return only == null ? "" : "?reason=" + Values.nameOf(only);
        }
    }
}
