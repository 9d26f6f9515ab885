package dev.weir.client.device;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.client.device.OutboxFormat.Slot;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/** Damage to an outbox file costs only the records that it touches, invents nothing, and frees no sequence. */
public final class OutboxFuzzer {
    private static final OutboxFormat FORMAT = new OutboxFormat(0x1234_5678_9ABC_DEF0L);
    private static final int READINGS = 8;
    private static final int HANDLED_THROUGH = 1;

    private OutboxFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        scanRaw(input);
        ByteBuffer file = ByteBuffer.allocate(1024).put(FORMAT.header(0));
        List<Slot> written = new ArrayList<>();
        for (int sequence = 0; sequence < READINGS; sequence++) {
            byte[] bytes = FORMAT.encode(new Reading(sequence, sequence, Arrays.copyOf(input, sequence * 7)));
            written.add(new Slot(sequence, file.position(), bytes.length));
            file.put(bytes);
        }
        Slot mark = new Slot(HANDLED_THROUGH, file.position(), OutboxFormat.HEAD_BYTES);
        ByteBuffer sound = file.put(FORMAT.encodeMark(HANDLED_THROUGH)).flip();
        ByteBuffer damaged = damage(sound, input);
        Predicate<Slot> untouched = slot ->
                damaged.slice((int) slot.offset(), slot.size()).equals(sound.slice((int) slot.offset(), slot.size()));

        OutboxFormat.Contents contents = scan(damaged);

        assertThat(contents.pending())
                .containsExactlyElementsOf(written.stream()
                        .filter(untouched)
                        .filter(slot -> slot.sequence() > HANDLED_THROUGH || !untouched.test(mark))
                        .toList());
        assertThat(contents.nextSequence()).isGreaterThanOrEqualTo(READINGS);
    }

    /** Changes at most three bytes, which a CRC-32 all but surely notices and a fuzzer cannot use to forge one. */
    private static ByteBuffer damage(ByteBuffer sound, byte[] input) {
        byte[] bytes = Arrays.copyOf(sound.array(), sound.limit());
        ByteBuffer edits = ByteBuffer.wrap(input);
        for (int edit = 0; edit < 3 && edits.remaining() >= 3; edit++) {
            bytes[OutboxFormat.HEADER_BYTES + edits.getChar() % (bytes.length - OutboxFormat.HEADER_BYTES)] =
                    edits.get();
        }
        return ByteBuffer.wrap(bytes);
    }

    /** Any bytes are refused with a reason or, behind a sound header, yield only slots that can be read. */
    private static void scanRaw(byte[] input) {
        try {
            OutboxFormat.scan(ByteBuffer.wrap(input));
        } catch (IOException refused) {
            assertThat(refused).hasMessageStartingWith("it");
        }
        ByteBuffer file = ByteBuffer.allocate(OutboxFormat.HEADER_BYTES + input.length)
                .put(FORMAT.header(0))
                .put(input);
        for (Slot slot : scan(file).pending()) {
            byte[] bytes = Arrays.copyOfRange(file.array(), (int) slot.offset(), (int) slot.offset() + slot.size());
            assertThat(FORMAT.encode(FORMAT.decode(bytes))).isEqualTo(bytes);
        }
    }

    private static OutboxFormat.Contents scan(ByteBuffer file) {
        try {
            return OutboxFormat.scan(file);
        } catch (IOException e) {
            throw new AssertionError("a sound header was refused", e);
        }
    }
}
