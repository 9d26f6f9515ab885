package dev.weir.benchmarks.ingest;

import io.undertow.Undertow;
import io.undertow.util.StatusCodes;
import java.net.InetSocketAddress;

/** Undertow with a handler that answers 202 on the I/O thread and does nothing else. */
public final class IdleUndertow {
    private IdleUndertow() {}

    public static void main(String[] args) {
        Undertow server = Undertow.builder()
                .addHttpListener(0, "127.0.0.1")
                .setHandler(exchange -> exchange.setStatusCode(StatusCodes.ACCEPTED))
                .build();
        server.start();
        var address = (InetSocketAddress) server.getListenerInfo().get(0).getAddress();
        System.out.println("http://127.0.0.1:" + address.getPort() + " is ready");
    }
}
