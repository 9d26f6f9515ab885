package dev.weir.client.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutboxTest {
    private static final int CAPACITY = 1024;

    @TempDir
    Path folder;

    @Test
    void itBehavesAsAQueueThroughRestartsAndTornWritesAndStaysSmall() throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        TreeMap<Long, byte[]> model = new TreeMap<>();
        long lastSequence = -1;
        for (int life = 0; life < 25; life++) {
            try (Outbox outbox = Outbox.open(folder, CAPACITY)) {
                for (int step = 0; step < 20; step++) {
                    if (model.size() < 8 && random.nextInt(3) > 0) {
                        byte[] payload = bytes(random, 90);
                        long sequence = outbox.add(step, payload);
                        assertThat(sequence).isGreaterThan(lastSequence);
                        lastSequence = sequence;
                        model.put(sequence, payload);
                    } else if (!model.isEmpty()) {
                        List<Reading> frame = outbox.oldest(random.nextInt(400));
                        outbox.markHandled(frame.get(frame.size() - 1).sequence);
                        frame.forEach(reading ->
                                assertThat(model.pollFirstEntry().getKey()).isEqualTo(reading.sequence));
                    }
                    assertThat(outbox.oldest(CAPACITY))
                            .extracting(reading -> reading.payload)
                            .containsExactlyElementsOf(model.values());
                    assertThat(Files.size(Outbox.fileIn(folder))).isLessThan(3 * CAPACITY);
                }
            }
            Files.write(Outbox.fileIn(folder), bytes(random, 40), StandardOpenOption.APPEND);
        }
    }

    @Test
    void aFullOutboxRefusesUntilSomethingIsHandled() throws IOException {
        try (Outbox outbox = Outbox.open(folder, CAPACITY)) {
            byte[] half = new byte[CAPACITY / 2 - OutboxFormat.HEAD_BYTES];
            long first = outbox.add(0, half);
            outbox.add(0, half);

            assertThatThrownBy(() -> outbox.add(0, new byte[0]))
                    .isInstanceOf(OutboxFullException.class)
                    .hasMessageContaining("2 readings");
            outbox.markHandled(first);
            assertThat(outbox.add(0, half)).isEqualTo(first + 2);
        }
    }

    @Test
    void sequencesGoOnAfterTheFileWasEmptied() throws IOException {
        long last;
        try (Outbox outbox = Outbox.open(folder, CAPACITY)) {
            last = outbox.add(0, new byte[990]);
            outbox.markHandled(last);
        }
        assertThat(Outbox.fileIn(folder)).hasSize(OutboxFormat.HEADER_BYTES);

        try (Outbox outbox = Outbox.open(folder, CAPACITY)) {
            assertThat(outbox.add(0, new byte[1])).isEqualTo(last + 1);
        }
    }

    @Test
    void aNewOutboxDoesNotRepeatTheSequencesOfALostOne() throws IOException {
        try (Outbox lost = Outbox.open(folder.resolve("a/lost"), CAPACITY);
                Outbox fresh = Outbox.open(folder.resolve("a/fresh"), CAPACITY)) {
            assertThat(fresh.add(0, new byte[1])).isNotEqualTo(lost.add(0, new byte[1]));
        }
    }

    @Test
    void aReadingDamagedWhileItWaitsDoesNotHoldUpTheRest() throws IOException {
        try (Outbox outbox = Outbox.open(folder, CAPACITY)) {
            outbox.add(0, new byte[10]);
            long second = outbox.add(0, new byte[10]);
            overwrite(OutboxFormat.HEADER_BYTES + OutboxFormat.HEAD_BYTES, 1);

            assertThat(outbox.oldest(CAPACITY))
                    .extracting(reading -> reading.sequence)
                    .containsExactly(second);
            assertThat(outbox.size()).isEqualTo(1);
        }
    }

    @Test
    void aRewriteThatFailsLosesNothing() throws IOException {
        try (Outbox outbox = Outbox.open(folder, CAPACITY)) {
            Files.createDirectories(folder.resolve("outbox.new/in-the-way"));
            long first = outbox.add(0, new byte[960]);
            long second = outbox.add(0, new byte[1]);

            outbox.markHandled(first);

            assertThat(Files.size(Outbox.fileIn(folder))).isGreaterThan(CAPACITY);
            assertThat(outbox.oldest(CAPACITY))
                    .extracting(reading -> reading.sequence)
                    .containsExactly(second);
        }
    }

    @Test
    void aNewerFormatIsRefusedAndLeftAlone() throws IOException {
        Outbox.open(folder, CAPACITY).close();
        overwrite(7, 2);
        byte[] before = Files.readAllBytes(Outbox.fileIn(folder));

        for (int attempt = 0; attempt < 2; attempt++) {
            assertThatThrownBy(() -> Outbox.open(folder, CAPACITY))
                    .hasMessageContainingAll(folder.toString(), "format version 2");
        }
        assertThat(Outbox.fileIn(folder)).hasBinaryContent(before);
    }

    @Test
    void anInterruptedCallerDoesNotBreakTheOutbox() throws IOException {
        try (Outbox outbox = Outbox.open(folder, CAPACITY)) {
            Thread.currentThread().interrupt();
            outbox.add(0, new byte[1]);

            assertThat(Thread.interrupted()).isTrue();
            assertThat(outbox.oldest(CAPACITY)).hasSize(1);
        }
    }

    @Test
    void aSecondClientInTheProcessIsRefused() throws IOException {
        try (Outbox outbox = Outbox.open(folder, CAPACITY)) {
            assertThatThrownBy(() -> Outbox.open(folder.resolve("."), CAPACITY)).hasMessageContaining("another client");
            assertThat(outbox.size()).isZero();
        }
    }

    @Test
    void anotherProcessHoldsTheFolderUntilItIsKilledAndLeavesAllThatItWrote() throws Exception {
        Process writer = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Writer.class.getName(),
                        folder.toString())
                .start();
        List<Long> confirmed;
        try {
            confirmed =
                    writer.inputReader().lines().limit(30).map(Long::valueOf).toList();
            assertThatThrownBy(() -> Outbox.open(folder, CAPACITY)).hasMessageContaining("another process");
        } finally {
            writer.destroyForcibly().waitFor();
        }

        try (Outbox outbox = Outbox.open(folder, CAPACITY)) {
            assertThat(confirmed).hasSize(30);
            assertThat(outbox.oldest(Integer.MAX_VALUE))
                    .extracting(reading -> reading.sequence)
                    .containsSequence(confirmed);
        }
    }

    private void overwrite(int offset, int value) throws IOException {
        try (FileChannel file = FileChannel.open(Outbox.fileIn(folder), StandardOpenOption.WRITE)) {
            file.write(ByteBuffer.wrap(new byte[] {(byte) value}), offset);
        }
    }

    private static byte[] bytes(SplittableRandom random, int bound) {
        byte[] bytes = new byte[random.nextInt(bound)];
        random.nextBytes(bytes);
        return bytes;
    }

    /** Adds readings and prints their sequences, until it is killed. */
    static final class Writer {
        public static void main(String[] args) throws IOException {
            Outbox outbox = Outbox.open(Path.of(args[0]), Long.MAX_VALUE);
            while (!System.out.checkError()) {
                System.out.println(outbox.add(0, new byte[100]));
            }
        }
    }
}
