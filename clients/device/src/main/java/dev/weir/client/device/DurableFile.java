package dev.weir.client.device;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** A file that grows at its end. It is not a channel, which one caller's interrupt would close for all. */
final class DurableFile implements Closeable {
    private final RandomAccessFile file;
    private Path path;
    private long size;
    private boolean nameFlushed;

    private DurableFile(Path path) throws IOException {
        this.path = path;
        this.file = new RandomAccessFile(path.toFile(), "rw");
        this.size = file.length();
    }

    static DurableFile open(Path path) throws IOException {
        return new DurableFile(path);
    }

    static DurableFile createOrEmpty(Path path) throws IOException {
        Files.deleteIfExists(path);
        return new DurableFile(path);
    }

    /** Makes a folder and any missing parents, so that they outlast a power cut. */
    static void createFolder(Path folder) throws IOException {
        Path parent = folder.toAbsolutePath().getParent();
        if (parent != null && !Files.isDirectory(folder)) {
            createFolder(parent);
            Files.createDirectories(folder);
            flushNameOf(folder);
        }
    }

    long size() {
        return size;
    }

    /** Returns the contents, flushed first: a killed process may have left bytes that a power cut could take back. */
    ByteBuffer map() throws IOException {
        file.getFD().sync();
        return file.getChannel().map(FileChannel.MapMode.READ_ONLY, 0, size);
    }

    byte[] read(long offset, int length) throws IOException {
        byte[] bytes = new byte[length];
        file.seek(offset);
        file.readFully(bytes);
        return bytes;
    }

    /** Appends without flushing. After a failure, the next append overwrites what this one left. */
    void append(byte[] bytes) throws IOException {
        writeAtEnd(bytes);
        size += bytes.length;
    }

    /** Appends, and flushes the file and its name. After a failure, the next append overwrites what this one left. */
    void appendAndFlush(byte[] bytes) throws IOException {
        writeAtEnd(bytes);
        file.getFD().sync();
        if (!nameFlushed) {
            flushNameOf(path);
            nameFlushed = true;
        }
        size += bytes.length;
    }

    /** Takes another file's place: a crash leaves one or the other there, whole. */
    void replace(Path other) throws IOException {
        file.getFD().sync();
        path = Files.move(path, other, StandardCopyOption.ATOMIC_MOVE);
        nameFlushed = false;
    }

    void delete() throws IOException {
        file.close();
        Files.deleteIfExists(path);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private void writeAtEnd(byte[] bytes) throws IOException {
        file.seek(size);
        file.write(bytes);
    }

    private static void flushNameOf(Path path) throws IOException {
        boolean interrupted = Thread.interrupted();
        try (FileChannel folder =
                FileChannel.open(requireNonNull(path.toAbsolutePath().getParent()))) {
            folder.force(true);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
