package dev.weir.adapters.spring;

import dev.weir.application.WeirBuilder;

/** A bean that changes Weir's builder, after the {@code weir.*} properties have been applied. */
@FunctionalInterface
public interface WeirCustomizer {

    void customize(WeirBuilder builder);
}
