package dev.weir.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.adapters.cli.admin.DeviceCommand;
import dev.weir.adapters.cli.admin.QuarantineCommand;
import dev.weir.adapters.cli.admin.StatusCommand;
import dev.weir.adapters.cli.admin.TailCommand;
import dev.weir.adapters.cli.admin.TokenCommand;
import dev.weir.adapters.cli.demo.DemoCommand;
import dev.weir.adapters.cli.demo.SimulateCommand;
import dev.weir.adapters.cli.options.Values;
import dev.weir.adapters.cli.source.SourceCommand;
import dev.weir.adapters.cli.store.BackupCommand;
import dev.weir.adapters.cli.store.CopyCommand;
import dev.weir.adapters.cli.store.MigrateCommand;
import dev.weir.adapters.cli.store.RenewEpochsCommand;
import dev.weir.adapters.cli.store.SettleCommand;
import dev.weir.adapters.cli.terminal.Action;
import dev.weir.adapters.cli.terminal.Failures;
import dev.weir.adapters.cli.terminal.StopSignal;
import dev.weir.adapters.cli.transfer.ExportCommand;
import dev.weir.adapters.cli.transfer.ImportCommand;
import dev.weir.bootstrap.server.BusCommand;
import dev.weir.bootstrap.server.ServeCommand;
import dev.weir.bootstrap.server.Server;
import dev.weir.bootstrap.settings.SettingSources;
import dev.weir.bootstrap.store.JdbcStores;
import dev.weir.domain.internal.Text;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code weir} command. It exits with 0 when done, 1 when it failed, and 2 on wrong usage. */
@Command(
        name = "weir",
        description = "Takes readings from fleets of devices, stores each exactly once, and hands them on.",
        footer =
                "%nRun 'weir COMMAND --help' for its flags. Each is also a WEIR_... variable and a line in the --config file,"
                        + " in that order of precedence.",
        versionProvider = Main.Version.class)
public final class Main {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    private Main() {}

    public static void main(String[] args) {
        System.setProperty("org.jooq.no-logo", "true");
        System.setProperty("org.jooq.no-tips", "true");
        System.setProperty("org.jboss.logging.provider", "slf4j");
        System.getProperties().putIfAbsent("io.netty.leakDetection.level", "disabled");
        StopSignal.exit(run(
                args,
                System.getenv(),
                new PrintWriter(System.out, true, UTF_8),
                new PrintWriter(System.err, true, UTF_8)));
    }

    static int run(String[] args, Map<String, String> environment, PrintWriter out, PrintWriter err) {
        CommandLine line = commandLine().setOut(out).setErr(err);
        var settings = new SettingSources(environment);
        try {
            // Help comes before variables and the file are read, so that it never shows their secrets.
            ParseResult flags = line.parseArgs(withHelpAsFlag(args));
            if (CommandLine.printHelpIfRequested(flags)) {
                return ExitCode.OK;
            }
            settings.readConfigFile(flags);
            return execute(line.setDefaultValueProvider(settings).parseArgs(args), err);
        } catch (ParameterException e) {
            report(err, settings.sourceOf(e.getArgSpec()) + e.getMessage() + suggestion(e));
            return ExitCode.USAGE;
        } catch (IllegalArgumentException e) {
            report(err, e.getMessage());
            return ExitCode.USAGE;
        } catch (Exception e) {
            report(err, Failures.describe(e));
            return ExitCode.SOFTWARE;
        }
    }

    static CommandLine commandLine() {
        var line = new CommandLine(new Main());
        commands().forEach(line::addSubcommand);
        line.setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setInterpolateVariables(false)
                .setUsageHelpWidth(110)
                .setUsageHelpLongOptionsMaxWidth(32);
        Values.register(line);
        tidyHelp(line);
        return line;
    }

    /** Returns the commands in the order of the help, with what they need of the other adapters. */
    private static List<Object> commands() {
        var stores = new JdbcStores();
        return List.of(
                new DemoCommand(Server::startDemo),
                new ServeCommand(),
                new BusCommand(),
                new SettleCommand(stores),
                new SimulateCommand(),
                new StatusCommand(),
                new TailCommand(),
                new DeviceCommand(),
                new QuarantineCommand(),
                new SourceCommand(),
                new ImportCommand(stores),
                new ExportCommand(stores),
                new BackupCommand(stores),
                new CopyCommand(stores),
                new TokenCommand(),
                new MigrateCommand(stores),
                new RenewEpochsCommand(stores));
    }

    /** Reads "help device add" as "device add --help". */
    private static String[] withHelpAsFlag(String[] args) {
        return args.length > 0 && args[0].equals("help")
                ? Stream.concat(Arrays.stream(args).skip(1), Stream.of("--help"))
                        .toArray(String[]::new)
                : args;
    }

    private static void tidyHelp(CommandLine command) {
        command.getCommandSpec().usageMessage().sortOptions(false).abbreviateSynopsis(true);
        command.getSubcommands().values().forEach(Main::tidyHelp);
    }

    private static int execute(ParseResult parsed, PrintWriter err) throws Exception {
        List<CommandLine> path = parsed.asCommandLineList();
        CommandLine last = path.get(path.size() - 1);
        if (last.getCommand() instanceof Action action) {
            return action.run(last.getOut()) ? ExitCode.OK : ExitCode.SOFTWARE;
        }
        last.usage(err);
        return ExitCode.USAGE;
    }

    private static String suggestion(ParameterException e) {
        return e instanceof UnmatchedArgumentException unmatched
                        && !unmatched.getSuggestions().isEmpty()
                ? "; did you mean " + String.join(" or ", unmatched.getSuggestions()) + "?"
                : "";
    }

    private static void report(PrintWriter err, @Nullable String cause) {
        err.println("weir: " + Text.escape(Failures.withoutPasswords(String.valueOf(cause))));
    }

    /** Only a jar's manifest knows the version. */
    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = Main.class.getPackage().getImplementationVersion();
            return new String[] {"weir " + Objects.requireNonNullElse(version, "(not packaged)")};
        }
    }
}
