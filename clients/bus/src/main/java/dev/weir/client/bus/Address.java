package dev.weir.client.bus;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A TCP address. An IPv6 host is in brackets. */
record Address(String host, int port) {
    private static final Pattern HOST = Pattern.compile("[\\w.-]+|\\[[\\w:.%]+]");
    private static final Pattern ADDRESS = Pattern.compile("(?:tcp://)?(" + HOST + "):(\\d{1,5})");
    private static final int MAX_PORT = 65_535;

    static Address of(String host, int port) {
        boolean isBareIpv6 = !host.startsWith("[") && host.indexOf(':') != host.lastIndexOf(':');
        String written = isBareIpv6 ? "[" + host + "]" : host;
        if (!HOST.matcher(written).matches()) {
            throw new IllegalArgumentException(
                    "\"" + host + "\" is not a host; a port belongs in broker, publish or subscribe");
        }
        return new Address(written, port);
    }

    static Address parse(String address) {
        if (address.startsWith("ipc://")) {
            throw new IllegalArgumentException("JeroMQ has no Unix sockets, so use tcp:// in place of " + address);
        }
        Matcher parts = ADDRESS.matcher(address);
        int port = parts.matches() ? Integer.parseInt(parts.group(2)) : 0;
        if (port < 1 || port > MAX_PORT) {
            throw new IllegalArgumentException("\"" + address + "\" is not tcp://HOST:PORT");
        }
        return new Address(parts.group(1), port);
    }

    @Override
    public String toString() {
        return "tcp://" + host + ":" + port;
    }
}
