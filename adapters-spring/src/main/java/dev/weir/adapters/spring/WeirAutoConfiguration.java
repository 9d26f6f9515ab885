package dev.weir.adapters.spring;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Import;

/** Runs Weir on the application's data source. Each of its beans gives way to one of the application's own. */
@AutoConfiguration
@ConditionalOnProperty(name = "weir.enabled", matchIfMissing = true)
@EnableConfigurationProperties(WeirProperties.class)
@Import({
    StorageConfiguration.class,
    CoreConfiguration.class,
    ListenerConfiguration.class,
    BusConfiguration.class,
    ServletConfiguration.class,
    HealthConfiguration.class,
    MetricsConfiguration.class
})
public final class WeirAutoConfiguration {

    WeirAutoConfiguration() {}
}
