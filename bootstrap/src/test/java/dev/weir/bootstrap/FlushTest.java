package dev.weir.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.client.device.wire.Answer;
import dev.weir.client.device.wire.Answers;
import dev.weir.client.device.wire.Frames;
import dev.weir.testkit.JavaProcess;
import dev.weir.testkit.postgresql.PostgreSqlServer;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A killed process loses nothing that the kernel holds, so only a trace shows that an ack would survive a power cut. */
@RealFaults
class FlushTest {

    private static final int FRAMES = 20;
    private static final String FILE_CALLS = "pwrite64,fsync,fdatasync";
    private static final String ACK = ", \"W\\202";

    @TempDir
    Path folder;

    @Test
    void sqliteFlushesTheStagedBytesBetweenAFrameAndItsAcknowledgement() throws Exception {
        List<SystemCall> weir = traceWeir();

        assertFlushedInBetween(weir, weir, "/staging.db-wal");
    }

    @Test
    void mariaDbFlushesTheStagedBytesBetweenAFrameAndItsAcknowledgement() throws Exception {
        Path trace = folder.resolve("mariadbd.trace");
        try (var database = LaunchedMariaDb.start(SystemCall.tracer(FILE_CALLS, trace))) {
            List<SystemCall> weir = traceWeirOn(database);

            assertFlushedInBetween(weir, SystemCall.finish(database.process(), trace), "/ib_logfile0");
        }
    }

    @Test
    void theTraceExposesADatabaseThatCommitsWithoutFlushing() throws Exception {
        Path trace = folder.resolve("mariadbd.trace");
        try (var database =
                LaunchedMariaDb.start(SystemCall.tracer(FILE_CALLS, trace), "--innodb-flush-log-at-trx-commit=2")) {
            List<SystemCall> weir = traceWeirOn(database);
            List<SystemCall> store = SystemCall.finish(database.process(), trace);

            assertThatThrownBy(() -> assertFlushedInBetween(weir, store, "/ib_logfile0"))
                    .isInstanceOf(AssertionError.class)
                    .hasMessageContaining("flush");
        }
    }

    @Test
    void postgreSqlFlushesThemTooThoughItsSynchronousCommitIsOff() throws Exception {
        assertPostgreSqlFlushes("synchronous_commit=off");
    }

    @Test
    void theTraceExposesAPostgreSqlWithoutFsync() {
        assertThatThrownBy(() -> assertPostgreSqlFlushes("fsync=off"))
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("no flush");
    }

    private void assertPostgreSqlFlushes(String setting) throws Exception {
        Path trace = folder.resolve("postgres.trace");
        try (var database = PostgreSqlServer.start()) {
            String url = database.newSchema();
            database.kill();
            database.restartUnder(SystemCall.tracer(FILE_CALLS, trace), setting);
            List<SystemCall> weir = traceWeir("--db", url);
            database.kill();

            assertFlushedInBetween(weir, SystemCall.read(trace), "/pg_wal/");
        }
    }

    private static void assertFlushedInBetween(List<SystemCall> weir, List<SystemCall> store, String file) {
        for (int frame = 1; frame <= FRAMES; frame++) {
            String payload = payload(frame);
            SystemCall read = first(
                    weir,
                    "read of " + payload,
                    call -> call.name().equals("read")
                            && call.target().startsWith("socket:")
                            && call.bytes().contains(payload));
            SystemCall answer = first(
                    weir,
                    "answer to " + payload,
                    call -> call.name().startsWith("write")
                            && call.target().equals(read.target())
                            && call.isAfter(read));
            SystemCall write = first(
                    store,
                    "write of " + payload,
                    call -> call.name().equals("pwrite64")
                            && call.target().contains(file)
                            && call.bytes().contains(payload));
            SystemCall flush = first(
                    store,
                    "flush of " + payload,
                    call -> call.name().endsWith("sync")
                            && call.target().equals(write.target())
                            && call.isAfter(write));

            assertThat(answer.bytes()).startsWith(ACK);
            assertThat(List.of(read.endMicros(), write.startMicros(), flush.endMicros(), answer.startMicros()))
                    .as("the times of read, write, flush and acknowledgement of " + payload)
                    .isSorted();
        }
    }

    private static SystemCall first(List<SystemCall> calls, String what, Predicate<SystemCall> test) {
        return calls.stream().filter(test).findFirst().orElseThrow(() -> new AssertionError("there was no " + what));
    }

    private List<SystemCall> traceWeirOn(LaunchedMariaDb database) throws Exception {
        try {
            return traceWeir("--db", database.url());
        } catch (IllegalStateException e) {
            throw new IllegalStateException(
                    "mariadbd wrote:\n" + database.process().output(), e);
        }
    }

    private List<SystemCall> traceWeir(Object... flags) throws Exception {
        Path trace = folder.resolve("weir.trace");
        ProcessBuilder command = WeirProcess.command("serve", Servers.arguments(folder.resolve("data"), flags));
        // Without a settler, no flush of another's can pass for the one that is owed.
        command.command().addAll(List.of("--roles", "receive"));
        command.command().addAll(0, SystemCall.tracer("read,write,writev," + FILE_CALLS, trace));
        try (JavaProcess weir = JavaProcess.start(command)) {
            weir.await("^Weir is ready");
            sendOneByOne(WeirProcess.nativePort(weir));
            return SystemCall.finish(weir, trace);
        }
    }

    private static void sendOneByOne(InetSocketAddress address) throws IOException {
        try (var device = new Socket(address.getAddress(), address.getPort())) {
            device.setSoTimeout(60_000);
            assertThat(ask(device, Frames.hello("meter", "", "text/plain"))).isInstanceOf(Answer.Welcome.class);
            for (int frame = 1; frame <= FRAMES; frame++) {
                ByteBuffer data = ByteBuffer.allocate(100);
                int start = Frames.beginData(data, frame, 1);
                // Twice, since a page's header in PostgreSQL's log may split one.
                Frames.putRecord(
                        data, frame, Frames.NO_CLOCK, payload(frame).repeat(2).getBytes(UTF_8));
                Frames.endData(data, start);
                assertThat(ask(device, Arrays.copyOf(data.array(), data.position())))
                        .isInstanceOf(Answer.Ack.class);
            }
            // The tracer records a call once it has returned, which the last acknowledgement has by now.
            assertThat(ask(device, Frames.ping())).isInstanceOf(Answer.Pong.class);
        }
    }

    private static Answer ask(Socket device, byte[] frame) throws IOException {
        device.getOutputStream().write(frame);
        ByteBuffer received = ByteBuffer.allocate(Answers.MAX_BYTES);
        Answer answer = null;
        while (answer == null) {
            received.put(new DataInputStream(device.getInputStream()).readByte());
            answer = Answers.next(received.duplicate().flip());
        }
        return answer;
    }

    private static String payload(int frame) {
        return "traced-reading-%03d".formatted(frame);
    }
}
