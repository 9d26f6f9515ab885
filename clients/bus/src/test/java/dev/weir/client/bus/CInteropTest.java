package dev.weir.client.bus;

import static dev.weir.client.bus.RealBus.PATIENCE;
import static dev.weir.client.bus.RealBus.isOffered;
import static dev.weir.client.bus.RealBus.reply;
import static dev.weir.client.bus.RealBus.request;
import static dev.weir.client.bus.RealBus.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testkit.JavaProcess;
import dev.weir.testkit.Prerequisite;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** This client with the example programs of the C one. */
class CInteropTest {
    private static final String SUITE = "Java and C on one bus";
    private static final String BUILD = """
            cc -std=c11 -D_POSIX_C_SOURCE=200809L -I"$0/include" $(pkg-config --cflags libzmq) -c "$0"/src/*.c
            for example in worker client; do
                cc -I"$0/include" "$0/examples/$example.c" *.o $(pkg-config --libs libzmq) -pthread -o $example
            done
            """;

    @TempDir
    static Path programs;

    @RegisterExtension
    final RealBus bus = new RealBus();

    @BeforeAll
    static void compile() throws Exception {
        Prerequisite.program("cc", SUITE, "gcc");
        Prerequisite.program("pkg-config", SUITE, "pkg-config");
        Prerequisite.require(
                new ProcessBuilder("pkg-config", "--exists", "libzmq").start().waitFor() == 0, SUITE, "libzmq3-dev");
        var command = new ProcessBuilder(
                "sh", "-ec", BUILD, Path.of("../c").toRealPath().toString());
        try (var build = JavaProcess.start(command.directory(programs.toFile()))) {
            assertThat(build.awaitExit()).as(build::output).isZero();
        }
    }

    @BeforeEach
    void start() {
        bus.start();
    }

    @Test
    void aCWorkerServesAndPublishesToJava() throws Exception {
        BusClient client = bus.connect();
        var heard = new CompletableFuture<Publication>();
        client.subscribe("shouted", heard::complete);
        client.sync(PATIENCE);
        try (var worker = run("worker")) {
            until(() -> isOffered(client, "upper"));

            assertThat(client.call(request("upper", "fuel"))).isEqualTo(reply("FUEL"));
            assertThat(heard.get().body()).isEqualTo(Body.of("FUEL"));
            assertThat(client.call(request("upper", "x".repeat(101))))
                    .isEqualTo(new Outcome.Nack(NackReason.FAILED, "too long to shout"));
            assertThat(worker.terminate()).isZero();
            assertThat(isOffered(client, "upper")).isFalse();
        }
    }

    @Test
    void aJavaWorkerServesAndPublishesToC() throws Exception {
        BusClient publisher = bus.connect();
        bus.worker("upper", 3, job -> {
            if (job.body().text().equals("fuel")) {
                throw new IllegalStateException("the tank is empty");
            }
            Body shouted = Body.of(job.body().text().toUpperCase(Locale.ROOT));
            publisher.publish("shouted", shouted);
            return shouted;
        });

        try (var client = run("client")) {
            assertThat(client.awaitExit()).isZero();
            assertThat(client.output().lines())
                    .containsExactlyInAnyOrder(
                            "reply 1: SPEED",
                            "NACK 2: failed: the tank is empty",
                            "reply 3: RANGE",
                            "heard: SPEED",
                            "heard: RANGE");
        }
    }

    private JavaProcess run(String example) {
        var command = new ProcessBuilder(programs.resolve(example).toString());
        command.command().addAll(bus.addresses);
        return JavaProcess.start(command);
    }
}
