package dev.weir.adapters.zmq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.domain.bus.Frames;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.zeromq.SocketType;
import org.zeromq.ZContext;
import org.zeromq.ZMQ;
import org.zeromq.ZMsg;

class JeromqTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @AutoClose
    final ZContext context = new ZContext();

    @Test
    void pubReachesSubByPrefix() {
        ZMQ.Socket subscriber = connect(socket(SocketType.SUB), Endpoint.SUBSCRIBE);
        subscriber.subscribe("a");
        ZMQ.Socket publisher = connect(socket(SocketType.XPUB), Endpoint.PUBLISH);
        assertThat(publisher.recv()).containsExactly(1);
        rig.awaitStats(stats -> stats.subscriptions() == 1);
        String large = "x".repeat(100_000);

        ZMsg.newStringMsg("b", "no").send(publisher);
        ZMsg.newStringMsg("a1", "", large).send(publisher);

        assertThat(receive(subscriber)).containsExactly("a1", "", large);
        subscriber.unsubscribe("a");
        rig.awaitStats(stats -> stats.subscriptions() == 0);
    }

    @Test
    void aPushThatPublishesOnceAtOnceIsDelivered() {
        RawPeer subscriber = rig.subscriber("");

        connect(socket(SocketType.PUSH), Endpoint.PUBLISH).send("first");

        assertThat(subscriber.receive()).containsExactly("first");
    }

    @Test
    void reqIsServedByADealerWorker() {
        ZMQ.Socket worker = connect(socket(SocketType.DEALER), Endpoint.BROKER);
        ZMQ.Socket client = connect(socket(SocketType.REQ), Endpoint.BROKER);
        ZMsg.newStringMsg("", "MDPW01", "\1", "echo").send(worker);
        ZMsg.newStringMsg("MDPC01", "echo", "hi").send(client);

        ZMsg job = ZMsg.recvMsg(worker);
        List.copyOf(job).get(2).reset("\3");
        job.send(worker);

        assertThat(receive(client)).containsExactly("MDPC01", "echo", "hi");
    }

    @Test
    void plainLogsIn() {
        rig.start(settings -> settings.credentials("fleet", "secret"))
                .serve("echo", 1, body -> CompletableFuture.completedFuture(Frames.ofText("in")));
        ZMQ.Socket client = socket(SocketType.REQ);
        client.setPlainUsername("fleet");
        client.setPlainPassword("secret");

        ZMsg.newStringMsg("MDPC01", "echo", "").send(connect(client, Endpoint.BROKER));

        assertThat(receive(client)).endsWith("in");
    }

    private ZMQ.Socket socket(SocketType type) {
        ZMQ.Socket socket = context.createSocket(type);
        socket.setReceiveTimeOut(30_000);
        // JeroMQ now and then fails to poll a new connection. This makes it try another.
        socket.setHandshakeIvl(2_000);
        return socket;
    }

    private ZMQ.Socket connect(ZMQ.Socket socket, Endpoint endpoint) {
        socket.connect(rig.address(endpoint));
        return socket;
    }

    private static List<String> receive(ZMQ.Socket socket) {
        return ZMsg.recvMsg(socket).stream()
                .map(frame -> frame.getString(UTF_8))
                .toList();
    }
}
