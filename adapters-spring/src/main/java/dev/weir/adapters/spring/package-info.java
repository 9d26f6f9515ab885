/**
 * Weir in a Spring Boot application. Like the standalone server it is an assembly: it wires the core to adapters, and holds
 * no rule of its own. {@link dev.weir.adapters.spring.WeirAutoConfiguration} is where to start.
 */
@NullMarked
package dev.weir.adapters.spring;

import org.jspecify.annotations.NullMarked;
