package dev.weir.bootstrap.server;

import dev.weir.application.Role;
import dev.weir.bootstrap.settings.Port;
import dev.weir.bootstrap.store.StoreOptions;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** All that makes one server. */
public final class ServerOptions {
    @Mixin
    StoreOptions store = new StoreOptions();

    @Mixin
    CoreOptions core = new CoreOptions();

    @Mixin
    NetworkOptions network = new NetworkOptions();

    @Mixin
    FeedOptions feeds = new FeedOptions();

    @Mixin
    BusRoleOptions bus = new BusRoleOptions();

    @Option(
            names = "--admin-token",
            paramLabel = "TOKEN",
            description =
                    "Better given as WEIR_ADMIN_TOKEN. Default: made at first start, and kept in the data folder.")
    @Nullable
    String adminToken;

    /** Returns the settings of a node that does all it can, and gets in the way of no other. */
    public static ServerOptions allRolesOnFreePorts(
            StoreOptions store, String adminToken, Port httpPort, long maxBacklog) {
        var options = new ServerOptions();
        options.store = store;
        options.adminToken = adminToken;
        options.core.roles = List.of(Role.values());
        options.core.maxBacklog = maxBacklog;
        options.network.httpPort = httpPort;
        options.network.tcpPort = Port.ANY;
        options.network.teltonikaPort = Port.OFF;
        options.bus.settings.brokerPort = Port.ANY;
        options.bus.settings.publishPort = Port.ANY;
        options.bus.settings.subscribePort = Port.ANY;
        options.bus.publishReadings = true;
        options.bus.ingest = true;
        return options;
    }
}
