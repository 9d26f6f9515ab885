package dev.weir.client.device.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Any bytes give the same answers and the same end, whole or a byte at a time; and an answer is what its bytes say. */
public final class AnswersFuzzer {
    private AnswersFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        check(input);
        if (input.length > 0) {
            // A fuzzer seldom guesses a checksum, so the input also serves as a type and a body.
            check(ServerFrames.frame(input[0], Arrays.copyOfRange(input, 1, input.length)));
        }
    }

    private static void check(byte[] stream) {
        assertThat(parse(stream, 1)).isEqualTo(parse(stream, stream.length));
    }

    /** Returns the answers, and then the fault if there is one. */
    static List<Object> parse(byte[] stream, int bytesAtATime) {
        List<Object> outcome = new ArrayList<>();
        ByteBuffer in = ByteBuffer.wrap(stream).limit(0);
        try {
            while (in.limit() < stream.length) {
                in.limit(Math.min(stream.length, in.limit() + bytesAtATime));
                int start = in.position();
                for (Answer answer = Answers.next(in); answer != null; answer = Answers.next(in)) {
                    if (!(answer instanceof Answer.Refusal)) {
                        assertThat(ServerFrames.of(answer)).isEqualTo(Arrays.copyOfRange(stream, start, in.position()));
                    }
                    outcome.add(answer);
                    start = in.position();
                }
                assertThat(in.position()).isEqualTo(start);
                assertThat(in.remaining()).isLessThan(Answers.MAX_BYTES);
            }
        } catch (ProtocolException e) {
            outcome.add(e.getMessage());
        }
        return outcome;
    }
}
