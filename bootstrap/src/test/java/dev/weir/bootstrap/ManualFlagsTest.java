package dev.weir.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

/** Holds for each page, also those whose commands cannot be run here. */
class ManualFlagsTest {
    private static final Pattern CALL = Pattern.compile("(?m)(?:^|\\$ |\\$\\(|\\| |bin/)weir ([a-z-][^|#)<>\\n]*)");
    private static final Pattern FLAG = Pattern.compile("(?<![\\w-])--[a-z][a-z-]*");

    private final CommandLine weir = Main.commandLine();

    @Test
    void eachCommandInTheManualExistsWithItsFlags() throws IOException {
        var calls = new ArrayList<String>();
        for (Page page : Page.all()) {
            Stream.concat(
                            page.inProse("`([^`\\n]+)`").stream(),
                            page.blocks("sh", "console").stream()
                                    .map(block -> block.text().replace("\\\n", " ")))
                    .flatMap(code -> CALL.matcher(code).results())
                    .forEach(call -> calls.add(call.group(1)));
        }

        assertThat(calls).contains("backup monday").allMatch(this::exists);
        assertThat(List.of("restore", "device remove x", "status --once")).noneMatch(this::exists);
    }

    private boolean exists(String call) {
        CommandLine command = weir;
        for (String word : call.strip().split("\\s+")) {
            if (command.getSubcommands().isEmpty() || word.startsWith("-")) {
                break;
            }
            command = command.getSubcommands().get(word);
            if (command == null) {
                return false;
            }
        }
        return command.getCommandSpec()
                .optionsMap()
                .keySet()
                .containsAll(
                        FLAG.matcher(call).results().map(MatchResult::group).toList());
    }

    @Test
    void theListOfCommandsIsComplete() {
        var page = new Page("docs/cli.md");

        assertThat(page.inProse("(?m)^\\| `weir ([a-z-]+)` \\|"))
                .containsExactlyInAnyOrderElementsOf(weir.getSubcommands().keySet());
        weir.getSubcommands()
                .forEach((name, command) -> command.getSubcommands()
                        .keySet()
                        .forEach(verb -> assertThat(page.inProse("(?m)^\\| `weir " + name + "` \\|(.*)")
                                        .get(0))
                                .contains("`" + verb + "`")));
    }

    @Test
    void eachCommandHasHelpThatDescribesEachArgument() {
        below(weir).forEach(command -> {
            String[] words = command.getCommandSpec()
                    .qualifiedName()
                    .replaceFirst("weir", "help")
                    .split(" ");

            assertThat(new Shell().out((Object[]) words))
                    .startsWith("Usage: " + command.getCommandSpec().qualifiedName() + " ");
            assertThat(command.getCommandSpec().args()).allMatch(argument -> argument.description().length > 0);
        });
        assertThat(new Shell().out("--version")).startsWith("weir ");
    }

    private static Stream<CommandLine> below(CommandLine command) {
        return Stream.concat(
                Stream.of(command), command.getSubcommands().values().stream().flatMap(ManualFlagsTest::below));
    }
}
