package dev.weir.bootstrap.settings;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Lets a command take its settings from variables and a file too. {@link SettingSources} reads them. */
public final class ConfigOption {
    @Option(names = SettingSources.CONFIG, paramLabel = "FILE", description = "A file of 'name = value' lines.")
    @Nullable
    Path file;
}
