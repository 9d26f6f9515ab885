package dev.weir.adapters.cli.store;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.weir.adapters.cli.options.ConfigOption;
import dev.weir.adapters.cli.terminal.Action;
import dev.weir.adapters.cli.terminal.Output;
import dev.weir.adapters.cli.terminal.Progress;
import dev.weir.adapters.cli.terminal.Words;
import dev.weir.application.Weir;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "backup",
        description = "Copy the embedded store as it is at one moment, while the server runs.",
        footer =
                "%nThe copy is a data folder. To restore it: stop the server, put a copy of it in the old folder's place, and serve.")
public final class BackupCommand implements Action {
    @Parameters(paramLabel = "FOLDER", description = "A new or empty one.")
    Path target = Path.of("");

    @Mixin
    Output output = new Output();

    @Mixin
    ConfigOption config = new ConfigOption();

    @Mixin
    StoreOptions where = new StoreOptions();

    private final Stores stores;

    public BackupCommand(Stores stores) {
        this.stores = stores;
    }

    @Override
    public boolean run(PrintWriter out) throws IOException {
        if (where.db != null) {
            throw new IllegalArgumentException(
                    "this copies only the embedded store; use pg_dump, or mariadb-dump --single-transaction");
        }
        stores.openExisting(where).close();
        long bytes;
        try (Progress progress = output.progress("megabyte")) {
            stores.plugins()
                    .forEach(plugin -> progress.note("the copy leaves out what the plug-in " + plugin + " keeps"));
            bytes = stores.backUp(where.folder(), new DataFolder(target), progress);
        }
        finishErasures();
        output.result(
                JsonNodeFactory.instance
                        .objectNode()
                        .put("folder", target.toString())
                        .put("bytes", bytes),
                "copied " + Words.count(bytes, "byte") + " to " + target + ", and checked the copy");
        return true;
    }

    /** The copy must not keep what the store was still about to erase. A plug-in's data is not the copy's to settle. */
    private void finishErasures() throws IOException {
        if (!stores.plugins().isEmpty()) {
            return;
        }
        try (OpenStore copy = stores.openExisting(where.in(target));
                Weir weir = Weir.builder(copy.storage()).build()) {
            if (copy.pendingSql().isEmpty() && weir.devices().pendingErasures() > 0) {
                weir.settle();
                weir.keepHouse();
            }
        }
    }
}
