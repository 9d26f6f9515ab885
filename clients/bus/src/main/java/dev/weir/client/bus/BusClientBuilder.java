package dev.weir.client.bus;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.time.Duration;

/** The settings of a {@link BusClient}. An address is {@code tcp://HOST:PORT} or {@code HOST:PORT}. */
public final class BusClientBuilder {
    private static final int MAX_CREDENTIAL_BYTES = 255;

    private Address broker;
    private Address publish;
    private Address subscribe;
    private String username = "";
    private String password = "";
    private Duration heartbeat = Duration.ofMillis(2_500);
    private Duration linger = Duration.ofMillis(750);
    private int maxCalls = 250_000;
    private long queueBytes = 32L << 20;

    BusClientBuilder(String host) {
        broker = Address.of(host, 5555);
        publish = Address.of(host, 5556);
        subscribe = Address.of(host, 5557);
    }

    /** Default: port 5555 of the host. It is needed for publishing too. */
    public BusClientBuilder broker(String address) {
        broker = Address.parse(address);
        return this;
    }

    /** Default: port 5556 of the host. */
    public BusClientBuilder publish(String address) {
        publish = Address.parse(address);
        return this;
    }

    /** Default: port 5557 of the host. */
    public BusClientBuilder subscribe(String address) {
        subscribe = Address.parse(address);
        return this;
    }

    /** Sets PLAIN credentials, in ASCII. They are not encrypted. Default: none. */
    public BusClientBuilder credentials(String username, String password) {
        this.username = checkCredential("username", username);
        this.password = checkCredential("password", password);
        return this;
    }

    /** Three silent intervals end a connection. From 10 ms to an hour; default: 2.5 s. */
    public BusClientBuilder heartbeat(Duration interval) {
        heartbeat = checkDuration("the heartbeat interval", interval, 10);
        return this;
    }

    /** How long closing may take to send what is left. Up to an hour; default: 750 ms. */
    public BusClientBuilder linger(Duration linger) {
        this.linger = checkDuration("the linger", linger, 0);
        return this;
    }

    /** How many calls may be without an outcome. Default: 250,000. */
    public BusClientBuilder maxCalls(int calls) {
        checkPositive("maxCalls", calls);
        maxCalls = calls;
        return this;
    }

    /** The room for each of: requests out, replies in, publications out, publications in. Default: 32 MiB. */
    public BusClientBuilder queueBytes(long bytes) {
        checkPositive("queueBytes", bytes);
        queueBytes = bytes;
        return this;
    }

    /** Returns a client that connects in the background and is usable at once. */
    public BusClient open() {
        return new BusClient(new Settings(
                broker,
                publish,
                subscribe,
                username,
                password,
                heartbeat.toMillis(),
                linger.toMillis(),
                maxCalls,
                queueBytes));
    }

    private static String checkCredential(String what, String value) {
        if (value.isEmpty()
                || value.length() > MAX_CREDENTIAL_BYTES
                || !US_ASCII.newEncoder().canEncode(value)) {
            throw new IllegalArgumentException("the " + what + " must be 1 to " + MAX_CREDENTIAL_BYTES
                    + " ASCII characters; JeroMQ would cut others short");
        }
        return value;
    }

    private static Duration checkDuration(String what, Duration value, long minMs) {
        if (value.compareTo(Duration.ofMillis(minMs)) < 0 || value.compareTo(Duration.ofHours(1)) > 0) {
            throw new IllegalArgumentException(what + " must be from " + minMs + " ms to an hour, not " + value);
        }
        return value;
    }

    private static void checkPositive(String what, long value) {
        if (value < 1) {
            throw new IllegalArgumentException(what + " must be at least 1, not " + value);
        }
    }
}
