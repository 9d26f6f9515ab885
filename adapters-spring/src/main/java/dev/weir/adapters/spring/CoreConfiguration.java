package dev.weir.adapters.spring;

import static dev.weir.adapters.spring.Property.apply;
import static dev.weir.adapters.spring.Property.applySize;

import dev.weir.application.Weir;
import dev.weir.application.WeirBuilder;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.Transactions;
import dev.weir.domain.message.PayloadHook;
import dev.weir.domain.monitoring.Monitor;
import dev.weir.domain.source.Source;
import dev.weir.domain.storage.Storage;
import dev.weir.support.formats.sources.SourcesFile;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Builds the core, gives it its feeds, sources and consumers, and runs it. */
@Configuration(proxyBeanMethods = false)
final class CoreConfiguration {

    @Bean
    @ConditionalOnMissingBean
    Weir weir(
            Storage storage,
            WeirProperties properties,
            ObjectProvider<PayloadHook> hook,
            ObjectProvider<Monitor> monitor,
            ObjectProvider<WeirCustomizer> customizers,
            ObjectProvider<Source> sources) {
        WeirBuilder builder = builder(storage, properties);
        hook.ifAvailable(builder::payloadHook);
        monitor.ifAvailable(builder::monitor);
        customizers.orderedStream().forEach(customizer -> customizer.customize(builder));
        Weir weir = builder.build();
        weir.sources().replaceAll(sources(properties, sources));
        properties
                .feeds()
                .forEach(
                        (name, feed) -> apply("feeds." + name, name, it -> feed.create(weir.feeds(), FeedName.of(it))));
        return weir;
    }

    @Bean
    AnnotatedConsumers weirConsumers(
            Weir weir, ObjectProvider<Transactions<Connection>> transactions, ConfigurableListableBeanFactory beans) {
        return new AnnotatedConsumers(weir.consumers(), transactions::getObject, beans);
    }

    @Bean
    Stage weirCoreStage(Weir weir) {
        return new Stage(Stage.CORE, weir::start, weir::close);
    }

    private static WeirBuilder builder(Storage storage, WeirProperties given) {
        WeirBuilder weir = Weir.builder(storage);
        apply("roles", given.roles(), weir::roles);
        apply("unknown-devices", given.unknownDevices(), weir::unknownDevices);
        applySize("max-payload-size", given.maxPayloadSize(), bytes -> weir.maxPayloadBytes(Math.toIntExact(bytes)));
        apply("max-quarantined", given.maxQuarantined(), weir::maxQuarantined);
        applySize("max-quarantined-size", given.maxQuarantinedSize(), weir::maxQuarantinedBytes);
        apply("max-backlog", given.maxBacklog(), weir::maxBacklog);
        applySize("max-in-flight-size", given.maxInFlightSize(), weir::maxBytesInFlight);
        apply("max-commit-delay", given.maxCommitDelay(), weir::maxCommitDelay);
        apply("reading-retention", given.readingRetention(), weir::readingRetention);
        apply("compaction-delay", given.compactionDelay(), weir::compactionDelay);
        apply("feed-poll-interval", given.feedPollInterval(), weir::feedPollInterval);
        apply("lease-term", given.leaseTerm(), weir::leaseTerm);
        apply("close-timeout", given.closeTimeout(), weir::closeTimeout);
        return weir;
    }

    private static List<Source> sources(WeirProperties given, ObjectProvider<Source> beans) {
        var sources = new ArrayList<>(beans.orderedStream().toList());
        given.sources().forEach((name, source) -> apply("sources." + name, name, it -> sources.add(source.named(it))));
        apply("sources-file", given.sourcesFile(), file -> sources.addAll(SourcesFile.read(file.toPath())));
        return sources;
    }
}
