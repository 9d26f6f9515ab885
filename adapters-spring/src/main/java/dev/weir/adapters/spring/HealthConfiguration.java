package dev.weir.adapters.spring;

import dev.weir.application.Weir;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnExpression;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Adds Weir to Actuator's health, if the application has it. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnMissingBean(name = "weirHealthIndicator")
@ConditionalOnExpression("${management.health.weir.enabled:${management.health.defaults.enabled:true}}")
final class HealthConfiguration {

    private static final String BOOT_3 = "org.springframework.boot.actuate.health";
    private static final String BOOT_4 = "org.springframework.boot.health.contributor";

    @Bean("weirHealthIndicator")
    @ConditionalOnClass(name = BOOT_3 + ".HealthIndicator")
    HealthIndicatorFactory onBoot3(Weir weir) throws ClassNotFoundException {
        return new HealthIndicatorFactory(weir, BOOT_3);
    }

    @Bean("weirHealthIndicator")
    @ConditionalOnClass(name = BOOT_4 + ".HealthIndicator")
    HealthIndicatorFactory onBoot4(Weir weir) throws ClassNotFoundException {
        return new HealthIndicatorFactory(weir, BOOT_4);
    }
}
