package dev.weir.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.bootstrap.Follower.Trail;
import dev.weir.client.simulator.BadNetwork;
import dev.weir.testkit.JavaProcess;
import dev.weir.testkit.Ports;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Two receivers and two settlers on one database. Each new connection, so each resend, goes to the other receiver. */
final class ClusterUnderLoad implements AutoCloseable {
    private static final BadNetwork LOSSY = new BadNetwork(0, 0.01, 0.01);

    final List<Node> receivers;
    final List<Node> settlers;
    final Load load;
    private final Relay balancer;
    private final Follower follower;

    ClusterUnderLoad(Path data, String database) throws IOException {
        // This one starts first, so it holds the leases.
        settlers = List.of(new Node(data, database, "settle"), new Node(data, database, "settle"));
        receivers = List.of(new Node(data, database, "receive,feeds"), new Node(data, database, "receive,feeds"));
        balancer = new Relay(receivers.stream().mapToInt(node -> node.tcpPort).toArray());
        load = new Load(new InetSocketAddress("127.0.0.1", balancer.port()), LOSSY, receivers.get(0).api, this::logs);
        follower = new Follower(receivers.stream().map(node -> node.api).toList());
    }

    void assertNoneLostNoneTwiceNoneSkipped(String fault) throws Exception {
        load.assertEachReadingIsStoredOnce(fault);
        Trail whole = readWhole(receivers.get(1).api);
        assertThat(whole.entries()).isEqualTo(load.counts().produced());

        load.awaitThat(
                "the follower is at the end", () -> follower.trail().cursor().equals(whole.cursor()));
        assertThat(follower.trail()).isEqualTo(whole);
        assertThat(logs()).doesNotContain(" ERROR ", "\tat ");
    }

    @Override
    public void close() throws IOException {
        follower.close();
        load.close();
        balancer.close();
        nodes().forEach(node -> node.process.kill());
    }

    private static Trail readWhole(Api node) throws Exception {
        Trail trail = Trail.START;
        for (Trail next = trail.readOn(node); !next.equals(trail); next = trail.readOn(node)) {
            trail = next;
        }
        return trail;
    }

    private Stream<Node> nodes() {
        return Stream.concat(receivers.stream(), settlers.stream());
    }

    private String logs() {
        return nodes().map(node -> node.process.output()).collect(Collectors.joining("\n-----\n"));
    }

    /** One process, which comes back on the same ports. */
    static final class Node {
        private final int tcpPort = Ports.free();
        private final Path data;
        private final Object[] flags;
        private final Api api;
        private JavaProcess process;

        Node(Path data, String database, String roles) throws IOException {
            this.data = data;
            String text = "--roles %s --unknown-devices register --lease-term 2s --http-port %d --tcp-port %d --db %s";
            this.flags = text.formatted(roles, Ports.free(), tcpPort, database).split(" ");
            this.process = WeirProcess.serve(data, flags);
            this.api = WeirProcess.api(process, data);
        }

        void killAndRestart() throws IOException {
            process.close();
            process = WeirProcess.serve(data, flags);
        }

        void signal(String name) throws Exception {
            String id = String.valueOf(process.handle().pid());
            assertThat(new ProcessBuilder("kill", "-" + name, id).start().waitFor())
                    .isZero();
        }

        long timesLogged(String text) {
            return process.output().lines().filter(line -> line.contains(text)).count();
        }
    }
}
