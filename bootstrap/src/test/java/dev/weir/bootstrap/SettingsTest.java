package dev.weir.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each source is made to name a folder with no store in it, so the error tells which source won. */
class SettingsTest {
    @TempDir
    Path folder;

    @Test
    void aFlagBeatsAVariableWhichBeatsTheFile() throws IOException {
        Path file = config("data = from-file");
        Map<String, String> variable = Map.of("WEIR_DATA", "from-variable");

        Outcome.of(variable, "settle", "--once", "--config", file, "--data", "from-flag")
                .assertFailed(1, "from-flag");
        Outcome.of(variable, "settle", "--once", "--config", file).assertFailed(1, "from-variable");
        Outcome.of(Map.of("WEIR_DATA", " "), "settle", "--once", "--config", file)
                .assertFailed(1, "from-file");
        Outcome.of(Map.of("WEIR_CONFIG", file.toString()), "settle", "--once").assertFailed(1, "from-file");
    }

    @Test
    void aWrongValueNamesItsSourceAndItsSetting() throws IOException {
        Path file = config("max-backlog = lots");

        Outcome.of("serve", "--config", file).assertFailed(2, file.toString(), "--max-backlog", "\"lots\"");
        Outcome.of(Map.of("WEIR_TCP_PORT", "70000"), "serve").assertFailed(2, "WEIR_TCP_PORT", "65535");
        Outcome.of("serve", "--roles", "receive,sleep").assertFailed(2, "--roles", "\"sleep\"", "settle");
        Outcome.of("serve", "--max-backlog", "0").assertFailed(2, "--max-backlog", "at least 1");
        Outcome.of("serve", "--idle-timeout", "10").assertFailed(2, "--idle-timeout", "30s");
    }

    @Test
    void aMistypedNameIsAnError() throws IOException {
        Outcome.of("serve", "--config", config("http-prot = 1")).assertFailed(2, "no setting \"http-prot\"");
        Outcome.of("serve", "--config", folder.resolve("absent")).assertFailed(2, "absent", "no such file");
        Outcome.of("serv").assertFailed(2, "did you mean serve");
    }

    @Test
    void noPasswordIsPrinted() {
        String url = "jdbc:mariadb://127.0.0.1/weir?password=hunter2";

        assertThat(Outcome.of(Map.of("WEIR_DB", url), "serve", "--help").out())
                .contains("--db")
                .doesNotContain("hunter2");
        assertThat(Outcome.of("serve", url).err()).contains("password=***").doesNotContain("hunter2");
    }

    @Test
    void withoutACommandItShowsTheCommands() {
        Outcome outcome = Outcome.of();

        assertThat(outcome.status()).isEqualTo(2);
        assertThat(outcome.err()).contains("demo", "serve", "settle");
    }

    private Path config(String text) throws IOException {
        return Files.writeString(folder.resolve("weir.conf"), text);
    }
}
