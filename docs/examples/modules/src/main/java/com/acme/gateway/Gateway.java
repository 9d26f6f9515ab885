package com.acme.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.zaxxer.hikari.HikariDataSource;
import dev.weir.adapters.jdbc.JdbcStorage;
import dev.weir.adapters.mqtt.MqttServer;
import dev.weir.adapters.tcp.TcpServer;
import dev.weir.adapters.tcp.nativeprotocol.NativeCodec;
import dev.weir.adapters.zmq.Endpoint;
import dev.weir.adapters.zmq.ZmqBus;
import dev.weir.application.Weir;
import dev.weir.client.device.DeviceClient;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.FeedQuery;
import dev.weir.domain.feed.Page;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;

/** Starts TCP, MQTT and the bus from a named module, sends one reading, and reads it back from SQLite. */
public final class Gateway {
    private static final String HOST = "127.0.0.1";
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private Gateway() {}

    /** Takes a folder for the data. */
    public static void main(String[] arguments) throws Exception {
        Path folder = Path.of(arguments[0]);
        try (var pool = new HikariDataSource()) {
            pool.setJdbcUrl("jdbc:sqlite:" + folder.resolve("weir.db") + "?journal_mode=WAL&busy_timeout=30000");
            var storage = JdbcStorage.builder(pool).build();
            storage.migrate();
            try (Weir weir = Weir.builder(storage).build()) {
                weir.devices().register(DeviceId.of("meter-17"));
                weir.start();
                serve(weir, folder);
            }
        }
    }

    private static void serve(Weir weir, Path folder) throws Exception {
        var anyPort = new InetSocketAddress(HOST, 0);
        try (var tcp = TcpServer.builder(weir.reception())
                        .listen(new NativeCodec(), anyPort)
                        .start();
                var mqtt = MqttServer.builder(weir).listen(anyPort).start();
                var bus = ZmqBus.builder()
                        .listen(Endpoint.BROKER, "tcp://" + HOST + ":0")
                        .start()) {
            System.out.println("MQTT on " + mqtt.address() + ", the bus on " + bus.addresses(Endpoint.BROKER));
            send(tcp.address(NativeCodec.NAME).getPort(), folder.resolve("outbox"));
            Page page = weir.feeds().read(FeedQuery.fromStart(FeedName.READINGS), PATIENCE);
            System.out.println(
                    Weir.class.getModule() + " stored " + page.entries().size() + " reading");
        }
    }

    private static void send(int port, Path outbox) throws Exception {
        try (var device = DeviceClient.builder(HOST, port, "meter-17", outbox).open()) {
            device.send("{\"kwh\":1204.5}".getBytes(UTF_8));
            device.awaitDelivered(PATIENCE);
        }
    }
}
