package dev.weir.benchmarks.ingest;

import dev.weir.benchmarks.Report;
import dev.weir.benchmarks.ScratchFolder;
import dev.weir.testkit.JavaProcess;
import dev.weir.testkit.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;

/**
 * A new Mosquitto with persistence and a password file, and an absent subscriber whose session keeps each message.
 * Its other settings are its defaults, so it acknowledges from memory and saves every half hour.
 */
final class Mosquitto implements FleetServer {
    private static final int DELIVERY_SECONDS = 120;

    private final ScratchFolder folder = new ScratchFolder();
    private final int port = Ports.free();
    private final JavaProcess process;

    Mosquitto() throws IOException, InterruptedException {
        Path passwords = folder.path().resolve("passwords");
        Tool.run(
                Tool.find("mosquitto_passwd", "mosquitto"),
                "-c",
                "-b",
                passwords,
                FleetProgram.USER,
                FleetProgram.PASSWORD);
        Path settings = Files.writeString(
                folder.path().resolve("mosquitto.conf"),
                String.format(Locale.ROOT, """
            listener %d 127.0.0.1
            user %s
            password_file %s
            persistence true
            persistence_location %s/
            max_queued_messages 0
            """, port, System.getProperty("user.name"), passwords, folder.path()));
        process = JavaProcess.start(Tool.command(Tool.find("mosquitto", "mosquitto"), "-c", settings));
        process.await("mosquitto version \\S+ running");
        Report.require(subscribe("-E"), "Mosquitto took no subscription: " + process.output());
    }

    @Override
    public FleetProcess connect(FleetProgram program, FleetProgram.Shape shape) throws IOException {
        return program.start(port, shape, Workload.START.toEpochMilli());
    }

    /** Lets the fleet finish, and fails unless the subscriber, on its return, gets as many as were acknowledged. */
    @Override
    public void audit(FleetProcess fleet) throws Exception {
        int acknowledged = Arrays.stream(fleet.finish()).sum();
        Report.require(
                subscribe("-C", acknowledged, "-W", DELIVERY_SECONDS),
                "Mosquitto kept fewer than the " + acknowledged + " that it acknowledged");
        Report.line("    audit: %,d acknowledged, and as many delivered later", acknowledged);
    }

    private boolean subscribe(Object... until) throws IOException, InterruptedException {
        ProcessBuilder subscriber = Tool.command(
                Tool.find("mosquitto_sub", "mosquitto-clients"),
                "-h",
                "127.0.0.1",
                "-p",
                port,
                "-u",
                FleetProgram.USER,
                "-P",
                FleetProgram.PASSWORD,
                "-i",
                "absent",
                "-c",
                "-q",
                1,
                "-t",
                "fleet/#");
        subscriber.command().addAll(Tool.command(until).command());
        return subscriber
                        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                        .start()
                        .waitFor()
                == 0;
    }

    @Override
    public void close() throws IOException {
        try (folder) {
            process.close();
        }
    }
}
