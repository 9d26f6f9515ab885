package dev.weir.adapters.cli.admin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.weir.adapters.cli.terminal.Action;
import dev.weir.adapters.cli.terminal.Output;
import dev.weir.adapters.cli.terminal.Output.Column;
import dev.weir.adapters.cli.terminal.Table;
import dev.weir.adapters.cli.terminal.Words;
import dev.weir.domain.device.DeviceId;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "device",
        description = "Register devices, look at them, disable or erase them.",
        subcommands = {
            DeviceAddCommand.class,
            DeviceCommand.ListAll.class,
            DeviceCommand.Show.class,
            DeviceCommand.Disable.class,
            DeviceCommand.Enable.class,
            DeviceCommand.Erase.class
        })
public final class DeviceCommand {
    private static final List<Column> COLUMNS = List.of(
            Column.of("ID", "id"),
            new Column("STATE", device -> device.path("enabled").asBoolean() ? "enabled" : "disabled"),
            new Column("SECRET", device -> device.path("hasSecret").asBoolean() ? "set" : "none"),
            Column.of("VIA", "via"),
            new Column("MIN INTERVAL", DeviceCommand::minInterval),
            new Column(
                    "LAST SEEN",
                    device -> device.at("/activity/lastSeenAt")
                            .asText(device.path("lastReceivedAt").asText())),
            Column.of("NAME", "name"));

    static String path(DeviceId device) {
        return "/devices/" + AdminClient.segment(device.value());
    }

    private static String minInterval(JsonNode device) {
        long intervalMs = device.path("minIntervalMs").asLong();
        return intervalMs == 0 ? "" : Words.number(intervalMs) + " ms";
    }

    private static boolean setEnabled(DeviceArguments target, boolean enabled)
            throws IOException, InterruptedException {
        JsonNode device = new AdminClient(target.server)
                .change(path(target.id()), "{\"enabled\": " + enabled + "}")
                .orElseThrow(() -> new IOException("device " + target.id() + " is not registered"));
        target.output.result(device, (enabled ? "enabled " : "disabled ") + target.id());
        return true;
    }

    @Command(name = "list", description = "Print each registered device.")
    static final class ListAll implements Action {
        @Option(names = "--search", paramLabel = "TEXT", description = "Only those with this in their id or name.")
        String search = "";

        @Option(
                names = "--silent-for",
                paramLabel = "TIME",
                description = "Only those whose newest reading was received longer ago, such as 1h.")
        @Nullable
        Duration silentFor;

        @Mixin
        Output output = new Output();

        @Mixin
        ClientOptions server = new ClientOptions();

        @Override
        public boolean run(PrintWriter out) throws IOException, InterruptedException {
            output.list(
                    new AdminClient(server)
                            .pages("/devices?limit=1000&q=" + AdminClient.segment(search)
                                    + (silentFor == null ? "" : "&silentFor=" + silentFor)),
                    search.isEmpty() && silentFor == null ? "no device is registered" : "no device matches",
                    COLUMNS);
            return true;
        }
    }

    @Command(name = "show", description = "Print one device's registration.")
    static final class Show implements Action {
        @Mixin
        DeviceArguments target = new DeviceArguments();

        @Override
        public boolean run(PrintWriter out) throws IOException, InterruptedException {
            JsonNode device = new AdminClient(target.server).get(path(target.id()));
            if (target.output.json) {
                out.println(device);
                return true;
            }
            var facts = new Table(out, 2);
            COLUMNS.forEach(column -> facts.row(column.heading(), column.cell().apply(device)));
            facts.row("REGISTERED", device.path("registeredAt").asText())
                    .row("ATTRIBUTES", device.path("attributes").toString());
            JsonNode activity = device.path("activity");
            if (activity.isObject()) {
                facts.row("MESSAGES", Words.number(activity.path("messages").asLong()))
                        .row("RESENDS", Words.number(activity.path("resends").asLong()))
                        .row(
                                "TURNED AWAY",
                                Words.number(activity.path("turnedAway").asLong()));
            }
            facts.flush();
            return true;
        }
    }

    @Command(name = "disable", description = "Refuse a device, and send what it has staged to quarantine.")
    static final class Disable implements Action {
        @Mixin
        DeviceArguments target = new DeviceArguments();

        @Override
        public boolean run(PrintWriter out) throws IOException, InterruptedException {
            return setEnabled(target, false);
        }
    }

    @Command(name = "enable", description = "Let a disabled device send again.")
    static final class Enable implements Action {
        @Mixin
        DeviceArguments target = new DeviceArguments();

        @Override
        public boolean run(PrintWriter out) throws IOException, InterruptedException {
            return setEnabled(target, true);
        }
    }

    @Command(name = "erase", description = "Erase a device and all that it has sent. This cannot be undone.")
    static final class Erase implements Action {
        @Mixin
        DeviceArguments target = new DeviceArguments();

        @Override
        public boolean run(PrintWriter out) throws IOException, InterruptedException {
            var admin = new AdminClient(target.server);
            // One that is not registered may still have sent something, but its id may also be mistyped.
            boolean registered = admin.find(path(target.id())).isPresent();
            admin.delete(path(target.id()));
            target.output.result(
                    JsonNodeFactory.instance.objectNode().put("id", target.id).put("wasRegistered", registered),
                    "erasing all that " + target.id() + " has sent" + (registered ? "" : "; it was not registered"));
            return true;
        }
    }
}
