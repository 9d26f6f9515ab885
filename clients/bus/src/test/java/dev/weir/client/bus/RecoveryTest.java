package dev.weir.client.bus;

import static dev.weir.client.bus.RealBus.HOUR;
import static dev.weir.client.bus.RealBus.PATIENCE;
import static dev.weir.client.bus.RealBus.isOffered;
import static dev.weir.client.bus.RealBus.reasonOf;
import static dev.weir.client.bus.RealBus.reply;
import static dev.weir.client.bus.RealBus.request;
import static dev.weir.client.bus.RealBus.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testkit.JavaProcess;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RecoveryTest {
    @RegisterExtension
    final RealBus bus = new RealBus();

    /** Says when it has a job, and never answers. */
    static final class DoomedWorker {
        public static void main(String[] addresses) throws InterruptedException {
            RealBus.builder(List.of(addresses)).open().serveAsync("doomed", 2, job -> {
                System.out.println("working on " + job.body().text());
                return new CompletableFuture<>();
            });
            Thread.currentThread().join();
        }
    }

    @Test
    void aKilledWorkerCostsAPromptNackOrAResendIfAsked() throws Exception {
        bus.start();
        BusClient client = bus.connect();
        ProcessBuilder command = JavaProcess.command(DoomedWorker.class, "-XX:TieredStopAtLevel=1");
        command.command().addAll(bus.addresses);
        try (var doomed = JavaProcess.start(command)) {
            until(() -> isOffered(client, "doomed"));
            var plain = client.callAsync(request("doomed", "plain"));
            var resent = client.callAsync(request("doomed", "resent").withResend());
            doomed.await("working on plain");
            doomed.await("working on resent");
            bus.worker("doomed", 1, Job::body);

            doomed.kill();

            assertThat(reasonOf(plain.get())).isEqualTo(NackReason.WORKER_LOST);
            assertThat(resent.get()).isEqualTo(reply("resent"));
        }
    }

    @Test
    void afterARestartServicesAndSubscriptionsAreBackAndEachCallHasEnded() throws Exception {
        bus.start();
        // With so slow a heartbeat, only the closed connection can tell of the restart.
        BusClient client = bus.connect(builder -> builder.heartbeat(HOUR));
        var jobs = new CopyOnWriteArrayList<String>();
        var heard = new CopyOnWriteArrayList<String>();
        var release = new CompletableFuture<Void>();
        client.serve("held", 1, job -> {
            jobs.add(job.body().text());
            release.get();
            return job.body();
        });
        client.subscribe("news", publication -> heard.add(publication.body().text()));
        client.sync(PATIENCE);
        client.publish("news", Body.of("before"));
        var before = client.callAsync(request("held", "before"));
        until(() -> jobs.size() == 1 && heard.size() == 1);

        bus.stop();
        assertThat(reasonOf(before.get())).isEqualTo(NackReason.BROKER_LOST);
        until(() -> client.status().connectionsLost() == 3);
        var during = client.callAsync(request("held", "during"));
        bus.start();
        client.sync(PATIENCE);
        client.publish("news", Body.of("after"));
        until(() -> heard.size() == 2 && isOffered(client, "held"));

        assertThat(heard).containsExactly("before", "after");
        assertThat(jobs)
                .as("the one instance is still busy with the old broker's job")
                .containsExactly("before");
        release.complete(null);
        assertThat(during.get()).isEqualTo(reply("during"));
    }

    @Test
    void wrongOrMissingCredentialsAreNamedAndTheRightOnesWork() throws Exception {
        bus.start(builder -> builder.credentials("weir", "sesame"));
        BusClient wrong = bus.open(builder -> builder.credentials("weir", "barley"));
        BusClient missing = bus.open(builder -> builder);
        BusClient right = bus.connect(builder -> builder.credentials("weir", "sesame"));
        var heard = new CompletableFuture<Publication>();

        right.subscribe("door", heard::complete);
        right.sync(PATIENCE);
        right.publish("door", Body.of("open"));

        assertThat(heard.get().body().text()).isEqualTo("open");
        until(() -> wrong.status().problem().orElseThrow().endsWith("the bus refused the credentials"));
        until(() -> missing.status().problem().orElseThrow().endsWith("check the port and the credentials"));
    }
}
