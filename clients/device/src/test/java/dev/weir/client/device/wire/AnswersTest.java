package dev.weir.client.device.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AnswersTest {
    private final SplittableRandom random = new SplittableRandom(1);

    @Test
    void anyRunOfAnswersSurvivesAnySplitting() {
        for (int round = 0; round < 200; round++) {
            List<Answer> answers = Stream.generate(this::anyAnswer).limit(8).toList();
            ByteArrayOutputStream stream = new ByteArrayOutputStream();
            answers.forEach(answer -> stream.writeBytes(ServerFrames.of(answer)));

            assertThat(AnswersFuzzer.parse(stream.toByteArray(), random.nextInt(1, 60)))
                    .isEqualTo(answers);
        }
    }

    @Test
    void anyOneFlippedBitGivesNoAnswer() {
        for (int round = 0; round < 20; round++) {
            byte[] frame = ServerFrames.of(anyAnswer());
            for (int bit = 0; bit < frame.length * 8; bit++) {
                byte[] flipped = frame.clone();
                flipped[bit / 8] ^= (byte) (1 << (bit % 8));

                assertThat(AnswersFuzzer.parse(flipped, flipped.length)).noneMatch(Answer.class::isInstance);
            }
        }
    }

    @Test
    void theFuzzTargetHoldsForRandomInput() {
        for (int round = 0; round < 3_000; round++) {
            byte[] input = new byte[random.nextInt(1, 14)];
            random.nextBytes(input);
            input[0] = (byte) (round % 4 == 0 ? 0x57 : random.nextInt(0x80, 0x87));
            AnswersFuzzer.fuzzerTestOneInput(input);
        }
    }

    @Test
    void whatIsNoAnswerIsNamed() {
        assertThat(only("HTTP/1.1 400".getBytes(UTF_8))).asString().contains("port of the native protocol");
        assertThat(only(HexFormat.of().parseHex("5784ffffffff"))).asString().contains("4294967295 bytes");
        assertThat(only(ServerFrames.frame(0x82, new byte[7]))).isEqualTo("no answer has type 0x82 and 7 bytes");
        assertThat(only(ServerFrames.of(new Answer.Welcome(1, 0)))).asString().contains("window");
    }

    @Test
    void aRefusalOfANewKindIsReadAndCannotBreakALogLine() {
        assertThat(only(ServerFrames.frame(0x84, "\77no\r\nway".getBytes(UTF_8))))
                .isEqualTo(new Answer.Refusal(Answer.Code.UNKNOWN, "no  way"));
    }

    private static Object only(byte[] stream) {
        List<Object> outcome = AnswersFuzzer.parse(stream, stream.length);
        assertThat(outcome).hasSize(1);
        return outcome.get(0);
    }

    private Answer anyAnswer() {
        return switch (random.nextInt(5)) {
            case 0 -> new Answer.Welcome(random.nextLong(), random.nextInt(1, 1 << 16));
            case 1 -> new Answer.Ack(random.nextInt(), random.nextLong(1L << 32));
            case 2 -> new Answer.Busy(random.nextInt(), random.nextLong(1L << 32));
            case 3 -> new Answer.Refusal(Answer.Code.values()[random.nextInt(5)], "é".repeat(random.nextInt(9)));
            default -> new Answer.Pong();
        };
    }
}
