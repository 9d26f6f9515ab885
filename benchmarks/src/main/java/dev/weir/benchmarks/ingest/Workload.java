package dev.weir.benchmarks.ingest;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.SplittableRandom;

/**
 * What each contender is given. A connection speaks for one device at a time, so the connections take their devices in
 * turns. The peers number their readings in the order in which such a fleet's arrive.
 */
final class Workload {
    static final int DEVICES = 10_000;
    static final int CONNECTIONS = 1_000;
    static final int READINGS_PER_TURN = 100;
    static final int PAYLOAD_BYTES = 100;
    static final int RESENT_ONE_IN = 20;
    static final String ID_PREFIX = "sim-";
    static final Duration STEP = Duration.ofSeconds(10);
    static final Instant START = Instant.parse("2020-01-01T00:00:00Z");

    // About a window of frames, which arrive together.
    private static final int RUN = 20;
    private static final int DEVICES_PER_CONNECTION = DEVICES / CONNECTIONS;

    private Workload() {}

    static int deviceOf(long number) {
        long turn = placeOnConnection(number) / READINGS_PER_TURN;
        return (int) (number / RUN % CONNECTIONS + turn % DEVICES_PER_CONNECTION * CONNECTIONS);
    }

    static long sequenceOf(long number) {
        long place = placeOnConnection(number);
        return place / READINGS_PER_TURN / DEVICES_PER_CONNECTION * READINGS_PER_TURN + place % READINGS_PER_TURN;
    }

    static long timeMsOf(long number) {
        return START.toEpochMilli() + sequenceOf(number) * STEP.toMillis();
    }

    static boolean isResent(long number) {
        return number % RESENT_ONE_IN == 0;
    }

    static byte[] payload() {
        byte[] noise = new byte[(PAYLOAD_BYTES - "{\"pad\":\"\"}".length()) / 2];
        new SplittableRandom(1).nextBytes(noise);
        return ("{\"pad\":\"" + HexFormat.of().formatHex(noise) + "\"}").getBytes(StandardCharsets.US_ASCII);
    }

    private static long placeOnConnection(long number) {
        return number / RUN / CONNECTIONS * RUN + number % RUN;
    }
}
