package dev.weir.adapters.spring;

import dev.weir.application.Weir;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import org.springframework.beans.factory.FactoryBean;

/** Makes Weir's health indicator by reflection, since Boot 3 and 4 have the same types in different packages. */
final class HealthIndicatorFactory implements FactoryBean<Object> {

    private final Weir weir;
    private final Class<?> indicator;
    private final Class<?> health;

    HealthIndicatorFactory(Weir weir, String inPackage) throws ClassNotFoundException {
        this.weir = weir;
        this.indicator = Class.forName(inPackage + ".HealthIndicator");
        this.health = Class.forName(inPackage + ".Health");
    }

    @Override
    public Class<?> getObjectType() {
        return indicator;
    }

    @Override
    public Object getObject() {
        InvocationHandler calls = (proxy, method, arguments) -> {
            if (method.isDefault()) {
                return InvocationHandler.invokeDefault(proxy, method, arguments);
            }
            return switch (method.getName()) {
                case "health" -> report();
                case "equals" -> proxy == arguments[0];
                default -> method.invoke(this, arguments);
            };
        };
        return Proxy.newProxyInstance(indicator.getClassLoader(), new Class<?>[] {indicator}, calls);
    }

    private Object report() throws ReflectiveOperationException {
        List<String> problems = weir.health().problems();
        Object builder = health.getMethod(problems.isEmpty() ? "up" : "down").invoke(null);
        Map<String, List<String>> details =
                Map.of("problems", problems, "warnings", weir.monitoring().warnings());
        builder.getClass().getMethod("withDetails", Map.class).invoke(builder, details);
        return builder.getClass().getMethod("build").invoke(builder);
    }
}
