package dev.weir.bootstrap.admin;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.bootstrap.files.Fleet;
import dev.weir.bootstrap.files.Format;
import dev.weir.bootstrap.files.InputOptions;
import dev.weir.bootstrap.files.Rows;
import dev.weir.bootstrap.terminal.Action;
import dev.weir.bootstrap.terminal.Output;
import dev.weir.bootstrap.terminal.Progress;
import dev.weir.bootstrap.terminal.Words;
import dev.weir.domain.device.DeviceId;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "add",
        description = "Register a device, or a fleet from a spreadsheet. Of a known one, only what is given changes.",
        footer = {
            "%nThe file has a column id, and any of name, secret, enabled and minIntervalMs. If a line has a fault,"
                    + " nothing is changed.%n",
            "  weir device add meter-17 --name 'Boiler room' --secret s3cret",
            "  weir device add --csv fleet.csv --delimiter ';' --attribute-columns site,model"
        })
final class DeviceAddCommand implements Action {
    @Parameters(paramLabel = "DEVICE", arity = "0..1", description = "Its exact id.")
    @Nullable
    String id;

    @Option(names = "--name", paramLabel = "TEXT", description = "A label for people.")
    @Nullable
    String name;

    @Option(names = "--secret", paramLabel = "TEXT", description = "What it must show; better given as WEIR_SECRET.")
    @Nullable
    String secret;

    @Option(
            names = "--min-interval",
            paramLabel = "TIME",
            description = "The least time between its sends; 0s for none.")
    @Nullable
    Duration minInterval;

    @Option(names = "--attribute", paramLabel = "NAME=TEXT", description = "Your own notes, in place of any before.")
    Map<String, String> attributes = new LinkedHashMap<>();

    @Option(names = "--csv", paramLabel = "FILE", description = "Register each row of this file; - is standard input.")
    @Nullable
    Path csv;

    @Option(names = "--attribute-columns", split = ",", paramLabel = "NAME", description = "Keep these as attributes.")
    List<String> attributeColumns = new ArrayList<>();

    @Mixin
    InputOptions input = new InputOptions();

    @Mixin
    Output output = new Output();

    @Mixin
    ClientOptions server = new ClientOptions();

    @Override
    public boolean run(PrintWriter out) throws IOException, InterruptedException {
        ObjectNode fields = fields();
        if (csv != null && id == null && fields.isEmpty()) {
            addFleet(csv);
        } else if (csv == null && id != null) {
            if (Format.isNameOfCsv(id) && new File(id).isFile()) {
                throw new IllegalArgumentException(id + " is a file, not a device; write --csv before it");
            }
            var device = DeviceId.of(id);
            AdminClient.Answer saved = new AdminClient(server).put(DeviceCommand.path(device), fields.toString());
            output.result(saved.body(), (saved.created() ? "registered " : "updated ") + device);
        } else {
            throw new IllegalArgumentException("give either a device's id with its fields, or --csv FILE");
        }
        return true;
    }

    private ObjectNode fields() {
        ObjectNode fields = JsonNodeFactory.instance.objectNode();
        Optional.ofNullable(name).ifPresent(text -> fields.put("name", text));
        Optional.ofNullable(secret).ifPresent(text -> fields.put("secret", text));
        Optional.ofNullable(minInterval).ifPresent(time -> fields.put("minIntervalMs", time.toMillis()));
        attributes.forEach(
                (key, text) -> fields.withObjectProperty("attributes").put(key, text));
        return fields;
    }

    private void addFleet(Path file) throws IOException, InterruptedException {
        try (Progress progress = output.progress("device")) {
            List<Fleet.Member> fleet;
            try (Rows rows = input.csv(file, Fleet.ID, progress::note)) {
                fleet = Fleet.read(rows, attributeColumns, progress::note);
            }
            long created = register(fleet, progress);
            progress.clear();
            long known = fleet.size() - created;
            output.result(
                    JsonNodeFactory.instance
                            .objectNode()
                            .put("registered", created)
                            .put("updated", known),
                    "registered " + Words.count(created, "device") + ", updated " + Words.number(known));
        }
    }

    private long register(List<Fleet.Member> fleet, Progress progress) throws IOException, InterruptedException {
        var admin = new AdminClient(server);
        long created = 0;
        long done = 0;
        for (Fleet.Member member : fleet) {
            try {
                created += admin.put(DeviceCommand.path(member.id()), member.json())
                                .created()
                        ? 1
                        : 0;
            } catch (IOException e) {
                throw done == 0
                        ? e
                        : new IOException(
                                "stopped at line " + member.line() + ", and it is safe to run again: " + e.getMessage(),
                                e);
            }
            done++;
            progress.update(done, (double) done / fleet.size());
        }
        return created;
    }
}
