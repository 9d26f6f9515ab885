package dev.weir.bootstrap;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** All that makes one server. */
final class ServerOptions {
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
}
