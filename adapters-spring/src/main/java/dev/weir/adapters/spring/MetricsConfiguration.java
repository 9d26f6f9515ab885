package dev.weir.adapters.spring;

import dev.weir.adapters.metrics.WeirMetrics;
import dev.weir.adapters.zmq.BusReport;
import dev.weir.adapters.zmq.ZmqBus;
import dev.weir.application.Weir;
import dev.weir.domain.monitoring.Monitor;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Gives Weir's metrics to the application's registries, if it has Micrometer. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(MeterRegistry.class)
final class MetricsConfiguration {

    @Bean
    @ConditionalOnMissingBean(Monitor.class)
    WeirMetrics weirMetrics() {
        return new WeirMetrics();
    }

    /** Is apart from the metrics, which Weir needs in order to be built. */
    @Bean
    SmartInitializingSingleton weirNodeMetrics(Weir weir, ObjectProvider<WeirMetrics> metrics) {
        return () -> metrics.ifAvailable(found -> found.watch(weir));
    }

    @Bean
    MeterBinder weirBusMetrics(ObjectProvider<ZmqBus> bus) {
        return registry -> bus.ifAvailable(found -> new BusReport(found).bindTo(registry));
    }
}
