package dev.weir.bootstrap.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigFileTest {
    @TempDir
    Path folder;

    private Map<String, String> read(String text) throws IOException {
        return ConfigFile.read(
                Files.writeString(folder.resolve("weir.conf"), text),
                Set.of("--a", "--b", "--c", "--d", "--e", "--f-g"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\uFEFFdata=my café\r\n",
                "# a comment\n\n  data :  my café  \t",
                "WEIR_DATA=\"my café\"\nWEIR_HTTP_PORT=1",
                "--data 'my café'",
                "Data = my café\nunknown_devices = Register\ndb ="
            })
    void theFileIsReadAsPeopleSaveIt(String text) throws IOException {
        Path file = Files.writeString(folder.resolve("weir.conf"), text);

        assertThat(ConfigFile.read(file, Set.of("--data", "--db", "--http-port", "--unknown-devices")))
                .containsEntry("--data", "my café");
    }

    @Test
    void aValueIsKeptAsTypedWithoutItsPaddingAndComment() throws IOException {
        assertThat(
                        read(
                                "a =\u00a0C:\\weir\\new  # here\r\n; note\nb: 'x #y' # why\n--c\nd = p#1=2\ne =\nexport WEIR_F_G=\"1\""))
                .isEqualTo(Map.of(
                        "--a", "C:\\weir\\new", "--b", "x #y", "--c", "true", "--d", "p#1=2", "--e", "", "--f-g", "1"));
    }

    @Test
    void aFaultyLineIsNamed() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read("f-g = 1\n\nWEIR_F_G = 2"))
                .withMessageContainingAll("line 3", "set twice");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read("[weir]"))
                .withMessageContainingAll("line 1", "name = value");
    }
}
