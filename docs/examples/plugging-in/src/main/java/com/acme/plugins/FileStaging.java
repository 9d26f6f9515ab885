package com.acme.plugins;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.weir.domain.failure.StorageException;
import dev.weir.domain.staging.Backlog;
import dev.weir.domain.staging.BatchId;
import dev.weir.domain.staging.StagedBatch;
import dev.weir.domain.staging.Staging;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Staging on a POSIX file system: a file for each batch, in a folder for each append. The folder is filled aside and
 * then renamed, so an append is all or nothing. Threads and processes take turns.
 */
final class FileStaging implements Staging {
    // A file lock keeps other processes out, but not this one's threads.
    private static final Object TURN = new Object();

    private final Path root;
    private final Path draft;
    private final Path staged;

    FileStaging(Path root) {
        this.root = root.toAbsolutePath();
        this.draft = this.root.resolve("draft");
        this.staged = this.root.resolve("staged-v1");
        try {
            Files.createDirectories(staged);
            for (Path folder = this.root; folder != null; folder = folder.getParent()) {
                flush(folder);
            }
        } catch (IOException e) {
            throw new StorageException("cannot stage in " + root + ": " + e, e);
        }
    }

    @Override
    public void append(List<StagedBatch> batches) {
        inTurn(() -> {
            Files.createDirectories(draft);
            // An append that failed left these, and was not acknowledged.
            for (Path leftOver : list(draft)) {
                Files.delete(leftOver);
            }
            for (StagedBatch batch : batches) {
                flush(Files.write(draft.resolve(BatchFile.nameOf(batch)), batch.packed()));
            }
            flush(draft);
            Files.move(draft, staged.resolve(UUID.randomUUID().toString()), ATOMIC_MOVE);
            flush(staged);
            return true;
        });
    }

    @Override
    public List<StagedBatch> oldest(int maxMessages, int maxBytes) {
        return inTurn(() -> {
            var batches = new ArrayList<StagedBatch>();
            long messages = 0;
            long bytes = 0;
            for (BatchFile file : files()) {
                StagedBatch batch = file.read();
                batches.add(batch);
                messages += batch.messageCount();
                bytes += batch.packed().length;
                if (messages >= maxMessages || bytes >= maxBytes) {
                    break;
                }
            }
            return batches;
        });
    }

    @Override
    public void release(Collection<BatchId> ids) {
        Set<BatchId> released = Set.copyOf(ids);
        inTurn(() -> {
            for (BatchFile file : files()) {
                if (released.contains(file.id())) {
                    Files.delete(file.path());
                }
            }
            // Each folder, since this may repeat a release that failed between deleting and flushing.
            for (Path append : list(staged)) {
                if (list(append).isEmpty()) {
                    Files.delete(append);
                } else {
                    flush(append);
                }
            }
            flush(staged);
            return true;
        });
    }

    @Override
    public Backlog backlog() {
        List<BatchFile> files = inTurn(this::files);
        return new Backlog(
                files.stream().mapToLong(BatchFile::messageCount).sum(),
                files.stream().mapToLong(BatchFile::receivedAtMs).min());
    }

    private List<BatchFile> files() throws IOException {
        try (Stream<Path> paths = Files.find(staged, 2, (path, attributes) -> attributes.isRegularFile())) {
            return paths.map(BatchFile::at)
                    .sorted(Comparator.comparing(BatchFile::id))
                    .toList();
        }
    }

    private <T> T inTurn(Work<T> work) {
        synchronized (TURN) {
            try (var lockFile = FileChannel.open(
                            root.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                    FileLock ignored = lockFile.lock()) {
                return work.run();
            } catch (IOException | UncheckedIOException e) {
                throw new StorageException("staging in " + root + " failed: " + e, e);
            }
        }
    }

    private static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> paths = Files.list(folder)) {
            return paths.toList();
        }
    }

    private static void flush(Path fileOrFolder) throws IOException {
        try (var channel = FileChannel.open(fileOrFolder)) {
            channel.force(true);
        }
    }

    private interface Work<T> {
        T run() throws IOException;
    }
}
