package dev.weir.adapters.spring;

import static dev.weir.adapters.spring.Property.apply;
import static dev.weir.adapters.spring.Property.applySize;

import dev.weir.adapters.zmq.Endpoint;
import dev.weir.adapters.zmq.ZmqBus;
import dev.weir.adapters.zmq.ZmqBusBuilder;
import dev.weir.application.Weir;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.condition.ConditionalOnExpression;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The bus, and what joins it to the core. */
@Configuration(proxyBeanMethods = false)
final class BusConfiguration {

    @Bean
    @ConditionalOnMissingBean
    @ConditionalOnExpression("'${weir.bus.broker-port:}${weir.bus.publish-port:}${weir.bus.subscribe-port:}' != ''")
    ZmqBus weirBus(WeirProperties properties) {
        WeirProperties.Bus given = properties.bus();
        String host = "tcp://" + properties.bindAddress().getHostAddress() + ":";
        ZmqBusBuilder bus = ZmqBus.builder();
        apply("bus.broker-port", given.brokerPort(), port -> bus.listen(Endpoint.BROKER, host + port));
        apply("bus.publish-port", given.publishPort(), port -> bus.listen(Endpoint.PUBLISH, host + port));
        apply("bus.subscribe-port", given.subscribePort(), port -> bus.listen(Endpoint.SUBSCRIBE, host + port));
        apply("bus.password", given.password(), password -> bus.credentials(given.user(), Property.secret(password)));
        apply("bus.allow-anonymous", given.allowAnonymous(), bus::allowAnonymous);
        applySize("bus.memory-size", given.memorySize(), bus::memoryBytes);
        return bus.start();
    }

    @Bean
    SmartInitializingSingleton weirBusJoins(Weir weir, WeirProperties properties, ObjectProvider<ZmqBus> buses) {
        WeirProperties.Bus given = properties.bus();
        return () -> {
            // Asking for the bus starts it even where beans are lazy.
            ZmqBus bus = buses.getIfAvailable();
            if (bus == null && (given.publishReadings() || given.ingest())) {
                throw new IllegalArgumentException(
                        "weir.bus.publish-readings and weir.bus.ingest need a bus: set one of its ports");
            }
            if (bus != null && given.publishReadings()) {
                weir.joins().publishReadings(bus);
            }
            if (bus != null && given.ingest()) {
                weir.joins().serveIngest(bus);
            }
        };
    }
}
