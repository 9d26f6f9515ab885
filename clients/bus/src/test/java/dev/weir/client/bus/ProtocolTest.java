package dev.weir.client.bus;

import static dev.weir.client.bus.RealBus.HOUR;
import static dev.weir.client.bus.RealBus.PATIENCE;
import static dev.weir.client.bus.RealBus.reasonOf;
import static dev.weir.client.bus.RealBus.request;
import static dev.weir.client.bus.RealBus.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.zeromq.SocketType;
import org.zeromq.ZContext;
import org.zeromq.ZMQ;
import org.zeromq.ZMsg;

/** What a real bus does too rarely to be tested against one. The test plays the bus, in hex. */
class ProtocolTest {
    private static final String WEIR = "5745495201";
    private static final String REQUEST = "01";
    private static final String HELLO = "07";
    private static final HexFormat HEX = HexFormat.of();

    private final ZContext context = new ZContext();
    private final ZMQ.Socket broker = bind(SocketType.ROUTER);
    private final ZMQ.Socket proxy = bind(SocketType.XPUB);
    private BusClient client;
    private byte[] peer;

    @AfterEach
    void close() {
        if (client != null) {
            client.close();
        }
        context.close();
    }

    @Test
    void aRequestHasTheBytesOfTheSpecification() {
        assertThat(Wire.request(7, 1_000, false, "echo"))
                .isEqualTo(hex("57454952 01 01 0000000000000007 000003E8 00 04 6563686F"));
    }

    @Test
    void junkAndASecondAnswerAreIgnoredAndANewReasonIsUnknown() throws Exception {
        begin(HOUR);
        var first = client.callAsync(request("any", ""));
        var second = client.callAsync(request("any", ""));
        expect(REQUEST);
        expect(REQUEST);

        send("02 00");
        send("3f 0000000000000001");
        send("04 0000000000000001 00000000 ff 61");
        send("03 0000000000000001 63 6e6577");
        send("02 0000000000000001");
        send("02 0000000000000002 ffff");

        assertThat(first.get()).isEqualTo(new Outcome.Nack(NackReason.UNKNOWN, "new"));
        assertThat(second.get()).isEqualTo(new Outcome.Reply(Body.EMPTY));
    }

    @Test
    void aChangedSessionEndsTheCallsOfTheLastOne() throws Exception {
        begin(HOUR);
        var call = client.callAsync(request("any", ""));
        expect(REQUEST);

        heartbeat(2, 0);

        assertThat(reasonOf(call.get())).isEqualTo(NackReason.BROKER_LOST);
    }

    @Test
    void aSilentBrokerCostsANackAtTheTimeOut() throws Exception {
        begin(HOUR);

        assertThat(client.call(Request.of("any", Body.EMPTY, Duration.ofMillis(50))))
                .isEqualTo(new Outcome.Nack(NackReason.BROKER_LOST, "the broker did not answer"));
    }

    @Test
    void threeSilentIntervalsEndTheCallsAndTheConnection() throws Exception {
        begin(Duration.ofMillis(200));
        byte[] firstPeer = peer;

        assertThat(client.call(request("any", "")))
                .isEqualTo(new Outcome.Nack(NackReason.BROKER_LOST, "the bus has fallen silent"));
        do {
            expect(HELLO);
        } while (Arrays.equals(peer, firstPeer));
    }

    @Test
    void anExpiredWorkerRegistersAgainAtOnce() throws Exception {
        begin(HOUR);
        client.serve("echo", 3, Job::body);
        String hello = expect(HELLO);

        heartbeat(1, 1);

        assertThat(expect(HELLO)).isEqualTo(hello).isEqualTo(WEIR + HELLO + "0036ee80" + "0003" + "046563686f");
    }

    @Test
    void aHeartbeatAloneDoesNotConfirmARegistration() throws Exception {
        begin(HOUR);
        client.serve("echo", 1, Job::body);
        expect(REQUEST);

        heartbeat(1, 0);
        assertThatThrownBy(() -> client.sync(Duration.ofMillis(50))).isInstanceOf(TimeoutException.class);
        send("02 8000000000000001");
        client.sync(PATIENCE);
    }

    @Test
    void dropsThatPulsesReportAreCountedAndASilentProxyIsSubscribedToAgain() throws Exception {
        begin(Duration.ofMillis(200));
        client.subscribe("a", publication -> {});
        assertThat(proxy.recv()).isEqualTo(hex("01 61"));
        String pulse = HEX.formatHex(proxy.recv()).substring(2);

        for (String dropped : new String[] {"0000000000000003", "0000000000000005"}) {
            proxy.sendMore(hex(pulse));
            proxy.send(hex("0000000000000001" + dropped));
        }

        until(() -> client.status().publicationsMissed() == 5);
        until(() -> HEX.formatHex(proxy.recv()).equals("0161"));
    }

    private ZMQ.Socket bind(SocketType type) {
        ZMQ.Socket socket = context.createSocket(type);
        socket.setReceiveTimeOut((int) PATIENCE.toMillis());
        if (type == SocketType.XPUB) {
            socket.setXpubVerbose(true);
        }
        socket.bind("tcp://127.0.0.1:*");
        return socket;
    }

    private void begin(Duration heartbeat) throws Exception {
        client = BusClient.builder("127.0.0.1")
                .broker(broker.getLastEndpoint())
                .subscribe(proxy.getLastEndpoint())
                .heartbeat(heartbeat)
                .open();
        expect(HELLO);
        heartbeat(1, 0);
        client.sync(PATIENCE);
    }

    /** Skips to the next message with this command, and returns its head. */
    private String expect(String command) {
        while (true) {
            ZMsg message = ZMsg.recvMsg(broker);
            peer = message.pop().getData();
            String head = HEX.formatHex(message.pop().getData());
            if (head.startsWith(WEIR + command)) {
                return head;
            }
        }
    }

    private void heartbeat(int session, int flags) {
        send("08 %016x %02x 00100000".formatted(session, flags));
    }

    private void send(String commandAndFields) {
        broker.sendMore(peer);
        broker.send(hex(WEIR + commandAndFields));
    }

    private static byte[] hex(String spaced) {
        return HEX.parseHex(spaced.replace(" ", ""));
    }
}
