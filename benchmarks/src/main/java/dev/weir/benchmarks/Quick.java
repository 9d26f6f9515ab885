package dev.weir.benchmarks;

import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import java.util.Properties;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.PropertiesDefaultProvider;

/** The option that gives a benchmark the smaller defaults of quick.properties. */
final class Quick {
    static final String OPTION = "--quick";

    private Quick() {}

    /** Adds the option to each benchmark that has none of its own. */
    static void addTo(Iterable<CommandLine> benchmarks, boolean given) throws IOException {
        var defaults = new Properties();
        try (InputStream file = Objects.requireNonNull(Quick.class.getResourceAsStream("quick.properties"))) {
            defaults.load(file);
        }
        for (CommandLine benchmark : benchmarks) {
            if (benchmark.getCommandSpec().findOption(OPTION) == null) {
                benchmark
                        .getCommandSpec()
                        .addOption(OptionSpec.builder(OPTION)
                                .description(
                                        "Smaller defaults, and Weir on SQLite only: rough figures from a cold JVM.")
                                .build());
                if (given) {
                    benchmark.setDefaultValueProvider(new PropertiesDefaultProvider(defaults));
                }
            }
        }
    }
}
