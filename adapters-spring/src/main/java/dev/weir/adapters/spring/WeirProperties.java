package dev.weir.adapters.spring;

import dev.weir.application.Role;
import dev.weir.domain.device.UnknownDevicePolicy;
import java.io.File;
import java.net.InetAddress;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.util.unit.DataSize;

/**
 * The {@code weir.*} properties. One that is not set keeps its builder's default.
 *
 * @param enabled Whether to run Weir.
 * @param tablePrefix What starts the name of each of Weir's tables and indexes.
 * @param schema What to do about Weir's tables at the start.
 * @param roles What this instance does.
 * @param unknownDevices What becomes of messages from a device that is not registered.
 * @param maxPayloadSize The largest payload.
 * @param maxQuarantined With this many messages in quarantine, unknown devices are refused.
 * @param maxQuarantinedSize With this much in quarantine, unknown devices are refused.
 * @param maxBacklog With this many messages unsettled, all devices are refused.
 * @param maxInFlightSize With this much in memory and not yet staged, all devices are refused.
 * @param maxCommitDelay When an acknowledgement takes this long, all devices are refused.
 * @param readingRetention How long a reading is kept. A plain number counts days.
 * @param compactionDelay How long an entry of a state feed stays beside the one that replaces it.
 * @param feedPollInterval How often to look for what other instances wrote.
 * @param leaseTerm How long an instance may be silent before another takes over its background work.
 * @param closeTimeout How long shutdown waits for commits under way.
 * @param feeds Feeds by name: those to create, and who may use them over HTTP.
 * @param sources Gateways, networks and brokers that send for devices, by name.
 * @param sourcesFile A TOML file of further sources, which is read at the start.
 * @param bindAddress The address on which MQTT, TCP and the bus listen.
 */
@ConfigurationProperties(prefix = "weir", ignoreUnknownFields = false)
record WeirProperties(
        @DefaultValue("true") boolean enabled,
        @DefaultValue("weir_") String tablePrefix,
        @DefaultValue("migrate") Schema schema,
        @Nullable Set<Role> roles,
        @Nullable UnknownDevicePolicy unknownDevices,
        @Nullable DataSize maxPayloadSize,
        @Nullable Long maxQuarantined,
        @Nullable DataSize maxQuarantinedSize,
        @Nullable Long maxBacklog,
        @Nullable DataSize maxInFlightSize,
        @Nullable Duration maxCommitDelay,
        @DurationUnit(ChronoUnit.DAYS) @Nullable Duration readingRetention,
        @Nullable Duration compactionDelay,
        @Nullable Duration feedPollInterval,
        @DefaultValue("10s") Duration leaseTerm,
        @Nullable Duration closeTimeout,
        @DefaultValue Map<String, FeedProperties> feeds,
        @DefaultValue Map<String, SourceProperties> sources,
        @Nullable File sourcesFile,
        @DefaultValue("127.0.0.1") InetAddress bindAddress,
        @DefaultValue Http http,
        @DefaultValue Mqtt mqtt,
        @DefaultValue Tcp tcp,
        @DefaultValue Bus bus) {

    enum Schema {
        /** Create the tables, or bring them up to date. */
        MIGRATE,
        /** Change nothing, and fail unless they are up to date. */
        VALIDATE
    }

    /**
     * Weir's routes on the application's web server.
     *
     * @param path The prefix of the routes.
     * @param feeds Whether to serve feeds and history.
     * @param ingestion Whether to take readings from devices and sources.
     * @param admin Whether to serve the admin API and the console. It needs ingestion.
     * @param adminToken The token that may do everything.
     * @param adminRole The role of the application's users who may do everything.
     * @param payloadAsIdentity Whether a reading with neither key nor time is known by its payload alone.
     * @param maxBufferedSize The memory for the bodies of readings.
     * @param allowedOrigins The origins whose pages may use feeds.
     * @param maxWaiting How many long polls and event streams may be open.
     * @param heartbeat The longest silence on an event stream.
     */
    record Http(
            @DefaultValue("/weir") String path,
            boolean feeds,
            boolean ingestion,
            boolean admin,
            @Nullable String adminToken,
            @Nullable String adminRole,
            @Nullable Boolean payloadAsIdentity,
            @Nullable DataSize maxBufferedSize,
            @Nullable List<String> allowedOrigins,
            @Nullable Integer maxWaiting,
            @Nullable Duration heartbeat) {}

    /**
     * The MQTT endpoint, and the subscriber to other brokers.
     *
     * @param port The endpoint's port, without which it is off. 0 picks a free one.
     * @param sslBundle The SSL bundle with which the endpoint speaks TLS.
     * @param maxConnections The most connections.
     * @param subscriberSslBundle The SSL bundle for connections to the brokers that sources subscribe to.
     */
    record Mqtt(
            @Nullable Integer port,
            @Nullable String sslBundle,
            @Nullable Integer maxConnections,
            @Nullable String subscriberSslBundle) {}

    /**
     * Device protocols over TCP.
     *
     * @param port The port of Weir's native protocol, without which it is off. 0 picks a free one.
     * @param teltonikaPort The same, for Teltonika's protocol.
     * @param sslBundle The SSL bundle with which these ports speak TLS.
     * @param maxConnections The most connections.
     * @param idleTimeout How long a connection may go without a frame.
     */
    record Tcp(
            @Nullable Integer port,
            @Nullable Integer teltonikaPort,
            @Nullable String sslBundle,
            @Nullable Integer maxConnections,
            @Nullable Duration idleTimeout) {}

    /**
     * The bus, which runs if one of its ports is set.
     *
     * @param brokerPort The port for clients and workers. 0 picks a free one.
     * @param publishPort The port for publishers.
     * @param subscribePort The port for subscribers.
     * @param user The name that goes with the password.
     * @param password What peers must log in with.
     * @param allowAnonymous Whether to listen beyond loopback with no password.
     * @param memorySize The memory for all of the bus's queues.
     * @param publishReadings Whether to publish each stored reading.
     * @param ingest Whether to take readings through the service weir.ingest.
     */
    record Bus(
            @Nullable Integer brokerPort,
            @Nullable Integer publishPort,
            @Nullable Integer subscribePort,
            @DefaultValue("weir") String user,
            @Nullable String password,
            @Nullable Boolean allowAnonymous,
            @Nullable DataSize memorySize,
            boolean publishReadings,
            boolean ingest) {}
}
