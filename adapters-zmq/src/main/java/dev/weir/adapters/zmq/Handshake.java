package dev.weir.adapters.zmq;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.weir.domain.internal.Text;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The server's side of ZMTP's greeting, and of its NULL and PLAIN handshakes (ZeroMQ RFC 23, 24 and 37). */
final class Handshake {
    static final int MAX_COMMAND_BYTES = 8 * 1024;

    private static final int GREETING_BYTES = 64;
    private static final int SIGNATURE_END = 9;
    private static final int MAJOR = 10;
    private static final int MINOR = 11;
    private static final int MECHANISM = 12;
    private static final int AS_SERVER = 32;
    private static final String SOCKET_TYPE = "Socket-Type";

    private final Endpoint endpoint;
    private final @Nullable Credentials credentials;
    private final Outbox outbox;
    private final FrameBuilder frameBuilder;
    private final String mechanism;
    private String expected;
    private boolean sentWholeGreeting;
    private boolean greeted;
    private boolean subscribesByCommand;

    Handshake(Endpoint endpoint, @Nullable Credentials credentials, Outbox outbox, FrameBuilder frameBuilder) {
        this.endpoint = endpoint;
        this.credentials = credentials;
        this.outbox = outbox;
        this.frameBuilder = frameBuilder;
        mechanism = credentials == null ? "NULL" : "PLAIN";
        expected = credentials == null ? "READY" : "HELLO";
    }

    /**
     * Sends only the signature, as libzmq does; the rest follows the peer's first bytes. JeroMQ now and then fails to
     * poll a new connection, and tries another only while it has not seen a whole greeting.
     */
    void greet() {
        outbox.write(greeting(), 0, SIGNATURE_END + 1);
    }

    private byte[] greeting() {
        byte[] greeting = new byte[GREETING_BYTES];
        greeting[0] = (byte) 0xFF;
        greeting[SIGNATURE_END] = 0x7F;
        greeting[MAJOR] = 3;
        greeting[MINOR] = 1;
        System.arraycopy(mechanism.getBytes(US_ASCII), 0, greeting, MECHANISM, mechanism.length());
        greeting[AS_SERVER] = (byte) (credentials == null ? 0 : 1);
        return greeting;
    }

    /** Takes the peer's greeting out of the inbox, and returns whether it has come. A stranger is known early. */
    boolean readGreeting(Inbox inbox) {
        if (greeted) {
            return true;
        }
        byte[] bytes = inbox.array();
        int at = inbox.from();
        if ((inbox.size() > 0 && bytes[at] != (byte) 0xFF)
                || (inbox.size() > MAJOR && (bytes[at + SIGNATURE_END] != 0x7F || bytes[at + MAJOR] < 3))) {
            throw new IllegalArgumentException("it does not speak ZMTP 3");
        }
        if (inbox.size() > 0 && !sentWholeGreeting) {
            outbox.write(greeting(), SIGNATURE_END + 1, GREETING_BYTES);
            sentWholeGreeting = true;
        }
        if (inbox.size() < GREETING_BYTES) {
            return false;
        }
        String theirs = new String(bytes, at + MECHANISM, AS_SERVER - MECHANISM, US_ASCII).replace("\0", "");
        if (!theirs.equals(mechanism)) {
            throw new IllegalArgumentException(
                    "it uses the mechanism " + Text.quote(theirs) + ", and this address takes " + mechanism);
        }
        subscribesByCommand = bytes[at + MAJOR] > 3 || bytes[at + MINOR] != 0;
        inbox.skip(GREETING_BYTES);
        greeted = true;
        return true;
    }

    /** Answers one of the peer's commands, and returns whether the handshake is done. */
    boolean command(String name, FieldReader data) {
        if (!name.equals(expected)) {
            throw new IllegalArgumentException("it sent " + Text.quote(name) + " in place of " + expected);
        }
        if (credentials != null && name.equals("HELLO")) {
            if (!credentials.match(data.bytes(data.u8()), data.bytes(data.u8()))) {
                // libzmq reads a reason of three digits as a ZAP status, and 400 as a failed login.
                throw refuse("400", "its user name or password is wrong");
            }
            frameBuilder.name("WELCOME").send(outbox, Zmtp.COMMAND);
            expected = "INITIATE";
            return false;
        }
        String theirs = socketType(data);
        String ours = counterparts().get(theirs);
        if (ours == null) {
            String place = endpoint.name().toLowerCase(Locale.ROOT);
            throw refuse(
                    "wrong-socket-type", "a " + Text.quote(theirs) + " socket cannot use the " + place + " address");
        }
        frameBuilder
                .name("READY")
                .name(SOCKET_TYPE)
                .u32(ours.length())
                .text(ours)
                .send(outbox, Zmtp.COMMAND);
        if (ours.equals("XSUB")) {
            subscribeToAll();
        }
        return true;
    }

    /** The proxy filters, so that a new subscription need not travel to each publisher before it holds. */
    private void subscribeToAll() {
        if (subscribesByCommand) {
            frameBuilder.name("SUBSCRIBE").send(outbox, Zmtp.COMMAND);
        } else {
            frameBuilder.u8(1).send(outbox, 0);
        }
    }

    private Map<String, String> counterparts() {
        return switch (endpoint) {
            case BROKER -> Map.of("REQ", "ROUTER", "DEALER", "ROUTER");
            case PUBLISH -> Map.of("PUB", "XSUB", "XPUB", "XSUB", "PUSH", "PULL");
            case SUBSCRIBE -> Map.of("SUB", "XPUB", "XSUB", "XPUB");
        };
    }

    private static String socketType(FieldReader properties) {
        String type = "";
        while (properties.remaining() > 0) {
            String name = properties.text(properties.u8());
            String value = properties.text(properties.u32());
            type = name.equalsIgnoreCase(SOCKET_TYPE) ? value : type;
        }
        return type;
    }

    private IllegalArgumentException refuse(String reason, String cause) {
        frameBuilder.name("ERROR").name(reason).send(outbox, Zmtp.COMMAND);
        return new IllegalArgumentException(cause);
    }
}
