package dev.weir.bootstrap.store;

import dev.weir.bootstrap.settings.Values;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;

/** What the tables are called, and who may change them. */
final class SchemaOptions {
    @Option(
            names = "--table-prefix",
            paramLabel = "PREFIX",
            description = "Start the name of each table and index with this, as in iot_. Default: none.")
    String tablePrefix = "";

    @Option(
            names = "--schema",
            paramLabel = "MODE",
            converter = ModeName.class,
            description = "migrate, or validate to fail where the schema would have to change. Default: migrate.")
    Mode mode = Mode.MIGRATE;

    enum Mode {
        MIGRATE,
        VALIDATE
    }

    static final class ModeName implements ITypeConverter<Mode> {
        @Override
        public Mode convert(String text) {
            return Values.choice(Mode.class, text);
        }
    }
}
