package dev.weir.adapters.cli.store;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.adapters.cli.options.ConfigOption;
import dev.weir.adapters.cli.terminal.Action;
import dev.weir.adapters.cli.terminal.Output;
import dev.weir.adapters.cli.terminal.Progress;
import dev.weir.adapters.cli.terminal.Words;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "copy",
        description = "Copy the whole store to an empty one, on any engine. Stop the server first.",
        footer = {
            "%nAn unfinished copy refuses to be served. To start again, delete its folder or its tables.%n",
            "  weir copy --to-db 'jdbc:postgresql://127.0.0.1/weir?user=weir&password=secret'"
        })
public final class CopyCommand implements Action {

    @Option(names = "--to-data", paramLabel = "DIR", description = "Copy to an embedded store in this folder.")
    @Nullable
    Path toData;

    @Option(
            names = "--to-db",
            paramLabel = "JDBC_URL",
            description = "Copy to PostgreSQL or MariaDB; better given as WEIR_TO_DB.")
    @Nullable
    String toDb;

    @Option(
            names = "--to-table-prefix",
            paramLabel = "PREFIX",
            description = "The copy's; '' for none. Default: the source's.")
    @Nullable
    String toTablePrefix;

    @Mixin
    Output output = new Output();

    @Mixin
    ConfigOption config = new ConfigOption();

    @Mixin
    StoreOptions from = new StoreOptions();

    private final Stores stores;

    public CopyCommand(Stores stores) {
        this.stores = stores;
    }

    @Override
    public boolean run(PrintWriter out) throws IOException {
        StoreOptions to = target();
        List<String> plugins = stores.plugins();
        if (!plugins.isEmpty()) {
            throw new IOException("cannot copy what the plug-in " + plugins.get(0)
                    + " keeps; to copy the rest, run this without the plug-in");
        }
        Stores.Copy copy;
        try (Progress progress = output.progress("row")) {
            copy = stores.copy(from, to, progress);
        }
        if (toData != null) {
            from.folder().copyAdminTokenTo(to.folder());
        }
        report(copy.rowsByTable(), copy.target());
        return true;
    }

    private StoreOptions target() {
        if ((toData == null) == (toDb == null)) {
            throw new IllegalArgumentException("give either --to-data or --to-db");
        }

        StoreOptions to = StoreOptions.at(toData == null ? from.data : toData, toDb);
        to.dbFlag = "--to-db";
        to.tablePrefix = toTablePrefix == null ? from.tablePrefix : toTablePrefix;
        return to;
    }

    private void report(Map<String, Long> tables, String target) {
        long rows = tables.values().stream().mapToLong(Long::longValue).sum();
        ObjectNode json = JsonNodeFactory.instance.objectNode().put("rows", rows);
        tables.forEach(json.putObject("tables")::put);
        output.result(
                json,
                "copied " + Words.count(tables.getOrDefault("readings", 0L), "reading") + ", "
                        + Words.count(rows, "row") + " in all, to " + target
                        + ", and checked the counts");
    }
}
