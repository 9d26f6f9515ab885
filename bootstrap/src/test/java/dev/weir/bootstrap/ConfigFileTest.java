package dev.weir.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConfigFileTest {
    @TempDir
    Path folder;

    private Map<String, String> read(String text) throws IOException {
        return ConfigFile.read(
                Files.writeString(folder.resolve("weir.conf"), text),
                Set.of("--a", "--b", "--c", "--d", "--e", "--f-g"));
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
