package com.acme.meters;

import com.sun.net.httpserver.HttpServer;
import com.zaxxer.hikari.HikariDataSource;
import dev.weir.adapters.jdbc.JdbcStorage;
import dev.weir.application.Weir;
import dev.weir.domain.device.DeviceId;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.sql.DataSource;

/** Our data source, our transport and our lifecycle, around Weir's core. */
public final class MeterServer implements AutoCloseable {
    private final ExecutorService httpThreads = Executors.newFixedThreadPool(4);
    private final HttpServer http;
    private final Weir weir;

    MeterServer(DataSource dataSource, int port) throws IOException {
        var storage = JdbcStorage.builder(dataSource).tablePrefix("iot_").build();
        storage.migrate();
        weir = Weir.builder(storage).build();

        http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
        http.createContext("/upload", new UploadHandler(weir.reception(), httpThreads));
        http.setExecutor(httpThreads);

        weir.start();
        http.start();
    }

    public static void main(String[] args) throws IOException {
        HikariDataSource pool = sqlite(Path.of("meters.db"));
        var server = new MeterServer(pool, 8090);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            server.close();
            pool.close();
        }));
        server.weir().devices().save(DeviceId.of("meter-17"), device -> device.withSecret("s3cret"));
        System.out.println("post frames to " + server.uploadUrl());
    }

    static HikariDataSource sqlite(Path file) {
        var pool = new HikariDataSource();
        pool.setJdbcUrl("jdbc:sqlite:" + file + "?journal_mode=WAL&synchronous=FULL&busy_timeout=30000");
        return pool;
    }

    Weir weir() {
        return weir;
    }

    URI uploadUrl() {
        return URI.create("http://127.0.0.1:" + http.getAddress().getPort() + "/upload");
    }

    /** Weir goes first, so that commits under way are answered while their connections are still open. */
    @Override
    public void close() {
        weir.close();
        http.stop(1);
        httpThreads.shutdown();
    }
}
