package dev.weir.client.feed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;

final class FileCursorStore implements CursorStore {
    private static final int READ_BYTES = 1024;

    private final Path file;

    FileCursorStore(Path file) {
        this.file = file.toAbsolutePath();
    }

    @Override
    public Optional<String> load() throws IOException {
        String text;
        try (InputStream in = Files.newInputStream(file)) {
            text = new String(in.readNBytes(READ_BYTES), UTF_8)
                    .replace("\uFEFF", "")
                    .strip();
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
        if (text.isEmpty()) {
            return Optional.empty();
        }
        if (!Page.CURSOR.matcher(text).matches()) {
            throw new IOException(file + " does not hold a cursor");
        }
        return Optional.of(text);
    }

    @Override
    public void save(String cursor) throws IOException {
        Path folder = requireNonNull(file.getParent());
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        Path draft = folder.resolve(file.getFileName() + ".new");
        // Not a channel, which an interrupt would close between handling a page and saving its cursor.
        try (var out = new FileOutputStream(draft.toFile())) {
            out.write((cursor + "\n").getBytes(UTF_8));
            out.getFD().sync();
        }
        // A power cut may undo the move. That repeats entries, and skips none.
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void clear() throws IOException {
        Files.deleteIfExists(file);
    }
}
