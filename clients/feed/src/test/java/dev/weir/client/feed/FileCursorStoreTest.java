package dev.weir.client.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileCursorStoreTest {
    @TempDir
    Path folder;

    @Test
    void aFileKeepsTheLastCursorUntilItIsCleared() throws IOException {
        Path file = folder.resolve("new folder/cursor");
        CursorStore store = CursorStore.inFile(file);
        assertThat(store.load()).isEmpty();

        store.save("c1-long");
        store.save("c2");
        assertThat(CursorStore.inFile(file).load()).contains("c2");

        store.clear();
        assertThat(file.getParent()).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"c1", "c1\r\n", "\uFEFF c1 \n\n"})
    void aFileFromAnEditorIsRead(String text) throws IOException {
        assertThat(CursorStore.inFile(Files.writeString(folder.resolve("cursor"), text))
                        .load())
                .contains("c1");
    }

    @Test
    void aFileThatHoldsSomethingElseIsNotTakenForTheStart() throws IOException {
        Path file = Files.writeString(folder.resolve("notes"), "my notes\n");

        assertThatIOException()
                .isThrownBy(CursorStore.inFile(file)::load)
                .withMessage(file + " does not hold a cursor");
    }

    @Test
    void anInterruptDoesNotStopTheCursorOfAHandledPageFromBeingSaved() throws IOException {
        CursorStore store = CursorStore.inFile(folder.resolve("cursor"));

        Thread.currentThread().interrupt();
        store.save("c1");

        assertThat(Thread.interrupted()).isTrue();
        assertThat(store.load()).contains("c1");
    }
}
