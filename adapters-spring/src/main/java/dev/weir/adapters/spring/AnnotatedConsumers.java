package dev.weir.adapters.spring;

import dev.weir.application.Consumers;
import dev.weir.domain.feed.Entry;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.Filter;
import dev.weir.domain.feed.Page;
import dev.weir.domain.feed.Subscription;
import dev.weir.domain.feed.Transactions;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.scheduling.annotation.Async;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Subscribes each {@link WeirConsumer} method, once all beans exist and before Weir starts. */
final class AnnotatedConsumers implements SmartInitializingSingleton {

    private final Consumers consumers;
    private final Supplier<Transactions<Connection>> transactions;
    private final ConfigurableListableBeanFactory beans;

    AnnotatedConsumers(
            Consumers consumers,
            Supplier<Transactions<Connection>> transactions,
            ConfigurableListableBeanFactory beans) {
        this.consumers = consumers;
        this.transactions = transactions;
        this.beans = beans;
    }

    @Override
    public void afterSingletonsInstantiated() {
        for (String name : beans.getBeanNamesForType(Object.class)) {
            Class<?> type = AutoProxyUtils.determineTargetClass(beans, name);
            if (type != null
                    && !ScopedProxyUtils.isScopedTarget(name)
                    && !type.getName().startsWith("org.springframework.")) {
                annotatedMethodsOf(type)
                        .forEach((method, settings) -> subscribe(beans.getBean(name), method, settings));
            }
        }
    }

    private static Map<Method, WeirConsumer> annotatedMethodsOf(Class<?> type) {
        MethodIntrospector.MetadataLookup<WeirConsumer> annotation =
                method -> AnnotatedElementUtils.findMergedAnnotation(method, WeirConsumer.class);
        return MethodIntrospector.selectMethods(type, annotation);
    }

    private void subscribe(Object bean, Method method, WeirConsumer settings) {
        try {
            Subscription subscription = subscription(settings);
            Consumers.Handler handler = handler(bean, method);
            if (settings.transactional()) {
                consumers.subscribe(subscription, transactions.get(), (connection, batch) -> handler.handle(batch));
            } else {
                consumers.subscribe(subscription, handler);
            }
        } catch (IllegalArgumentException | IllegalStateException e) {
            throw new IllegalStateException(
                    "@WeirConsumer " + ClassUtils.getQualifiedMethodName(method) + ": " + e.getMessage(), e);
        }
    }

    private Subscription subscription(WeirConsumer settings) {
        Subscription all = Subscription.of(resolve(settings.name()), FeedName.of(resolve(settings.feed())))
                .matching(new Filter(resolveOrNull(settings.subject()), resolveOrNull(settings.type())));
        Subscription sized = settings.batchSize() == 0 ? all : all.atMost(settings.batchSize());
        return settings.fromEnd() ? sized.startingAtEnd() : sized;
    }

    private static Consumers.Handler handler(Object bean, Method declared) {
        // Work that a method leaves for later would be outside the transaction, and lost if it failed.
        if (declared.getReturnType() != void.class
                || AnnotatedElementUtils.hasAnnotation(declared, Async.class)
                || AnnotatedElementUtils.hasAnnotation(AopUtils.getTargetClass(bean), Async.class)) {
            throw new IllegalArgumentException("it must return void, and cannot be @Async");
        }
        Method method = AopUtils.selectInvocableMethod(declared, bean.getClass());
        ReflectionUtils.makeAccessible(method);
        List<Class<?>> parameters = List.of(declared.getParameterTypes());
        if (parameters.equals(List.of(Page.class))) {
            return batch -> invoke(bean, method, batch);
        }
        if (parameters.equals(List.of(Entry.class))) {
            return batch -> {
                for (Entry entry : batch.entries()) {
                    invoke(bean, method, entry);
                }
            };
        }
        throw new IllegalArgumentException("it must take one parameter, a Page or an Entry");
    }

    private static void invoke(Object bean, Method method, Object argument) throws Exception {
        try {
            method.invoke(bean, argument);
        } catch (InvocationTargetException e) {
            ReflectionUtils.rethrowException(e.getTargetException());
        }
    }

    private String resolve(String text) {
        return Objects.requireNonNullElse(beans.resolveEmbeddedValue(text), "");
    }

    private @Nullable String resolveOrNull(String text) {
        String resolved = resolve(text);
        return resolved.isEmpty() ? null : resolved;
    }
}
