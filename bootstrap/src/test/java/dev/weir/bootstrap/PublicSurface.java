package dev.weir.bootstrap;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.domain.properties.HasAnnotations;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.lang.ArchCondition;
import com.tngtech.archunit.lang.ArchRule;
import com.tngtech.archunit.lang.ConditionEvents;
import com.tngtech.archunit.lang.SimpleConditionEvent;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Weir's API: the manual's entry points, the exceptions that they throw, and each type that their signatures lead to. Any
 * other public type must be marked {@code @Internal}, by itself or through its package.
 */
final class PublicSurface {
    static final List<String> ENTRY_POINTS = List.of(
            "dev.weir.application.Weir",
            "dev.weir.domain.device.Via",
            "dev.weir.domain.storage.StoragePlugin",
            "dev.weir.adapters.feed.FeedRoutes",
            "dev.weir.adapters.http.HttpApi",
            "dev.weir.adapters.http.WebServer",
            "dev.weir.adapters.jdbc.CachedDeviceRegistry",
            "dev.weir.adapters.jdbc.JdbcStorage",
            "dev.weir.adapters.jdbc.StoreCopy",
            "dev.weir.adapters.metrics.WeirMetrics",
            "dev.weir.adapters.mqtt.MqttServer",
            "dev.weir.adapters.mqtt.subscriber.MqttSubscriber",
            "dev.weir.adapters.tcp.TcpServer",
            "dev.weir.adapters.tcp.codec.Framer",
            "dev.weir.adapters.tcp.nativeprotocol.NativeCodec",
            "dev.weir.adapters.tcp.teltonika.TeltonikaCodec",
            "dev.weir.adapters.zmq.ZmqBus",
            "dev.weir.client.bus.BusClient",
            "dev.weir.client.device.DeviceClient",
            "dev.weir.client.feed.FeedClient",
            "dev.weir.support.formats.series.JsonField",
            "dev.weir.support.formats.sources.FormatPlugin",
            "dev.weir.support.formats.sources.Formats",
            "dev.weir.support.formats.sources.HttpFormat",
            "dev.weir.support.formats.sources.SourcesFile",
            "dev.weir.support.servlet.WeirServlet",
            "dev.weir.testkit.JavaProcess",
            "dev.weir.testkit.ManualClock",
            "dev.weir.testkit.architecture.Hexagon",
            "dev.weir.testkit.contract.ConsumersContract",
            "dev.weir.testkit.contract.DeviceRegistryContract",
            "dev.weir.testkit.contract.OutboxContract",
            "dev.weir.testkit.contract.Pause",
            "dev.weir.testkit.contract.StagingContract",
            "dev.weir.testkit.contract.StorageContract",
            "dev.weir.testkit.fault.FaultyStorage",
            "dev.weir.testkit.memory.MemoryStorage");

    private PublicSurface() {}

    static ArchRule eachPublicTypeIsApiOrInternal() {
        return rule(
                "each public type is API or internal",
                (api, type) -> isVisible(type) && !isInternal(type) && !api.contains(type)
                        ? Stream.of(type.getName()
                                + " is public, but no entry point leads to it: hide it, or mark it @Internal")
                        : Stream.empty());
    }

    static ArchRule theApiExposesNoInternalType() {
        return rule(
                "the API exposes no internal type",
                (api, type) -> api.contains(type)
                        ? exposedBy(type)
                                .filter(PublicSurface::isInternal)
                                .map(used -> type.getName() + " exposes " + used.getName())
                        : Stream.empty());
    }

    static Set<String> internalPackages(JavaClasses weir) {
        return weir.stream()
                .filter(type -> isMarked(type.getPackage()))
                .map(JavaClass::getPackageName)
                .collect(Collectors.toSet());
    }

    static Set<JavaClass> api(Collection<JavaClass> classes) {
        Set<JavaClass> api = new HashSet<>();
        Deque<JavaClass> pending = new ArrayDeque<>();
        for (JavaClass type : classes) {
            // A signature need not name each exception that it throws.
            boolean exception = isVisible(type) && type.isAssignableTo(Exception.class) && !isInternal(type);
            if (exception || ENTRY_POINTS.contains(type.getName())) {
                pending.add(type);
            }
        }
        while (!pending.isEmpty()) {
            JavaClass type = pending.remove();
            if (api.add(type)) {
                Stream<JavaClass> nested = classes.stream()
                        .filter(each -> isVisible(each)
                                && each.getEnclosingClass().filter(type::equals).isPresent());
                Stream.of(exposedBy(type), nested, type.getEnclosingClass().stream())
                        .flatMap(types -> types)
                        .filter(each -> !isInternal(each))
                        .forEach(pending::add);
            }
        }
        return api;
    }

    /** Returns Weir's types in the supertypes of this one, and in the signatures of its visible members. */
    private static Stream<JavaClass> exposedBy(JavaClass type) {
        Stream<JavaClass> supertypes = Stream.of(
                        type.getSuperclass().stream(), type.getInterfaces().stream(), type.getTypeParameters().stream())
                .<JavaType>flatMap(types -> types)
                .flatMap(each -> each.getAllInvolvedRawTypes().stream());
        Stream<JavaClass> signatures = type.getMembers().stream()
                .filter(PublicSurface::isOpen)
                .flatMap(member -> Stream.concat(
                        member.getAllInvolvedRawTypes().stream(),
                        member instanceof JavaCodeUnit code ? code.getExceptionTypes().stream() : Stream.empty()));
        return Stream.concat(supertypes, signatures)
                .filter(each -> each.getName().startsWith("dev.weir."))
                .distinct();
    }

    static boolean isVisible(JavaClass type) {
        return isOpen(type)
                && type.getEnclosingClass().map(PublicSurface::isVisible).orElse(true);
    }

    private static boolean isOpen(HasModifiers element) {
        Set<JavaModifier> modifiers = element.getModifiers();
        return modifiers.contains(JavaModifier.PUBLIC) || modifiers.contains(JavaModifier.PROTECTED);
    }

    static boolean isInternal(JavaClass type) {
        return isMarked(type)
                || isMarked(type.getPackage())
                || type.getEnclosingClass().filter(PublicSurface::isInternal).isPresent();
    }

    /** Goes by the simple name, since the clients cannot see the domain's annotation and have their own. */
    private static boolean isMarked(HasAnnotations<?> element) {
        return element.getAnnotations().stream()
                .anyMatch(mark -> mark.getRawType().getSimpleName().equals("Internal"));
    }

    private static ArchRule rule(String sentence, BiFunction<Set<JavaClass>, JavaClass, Stream<String>> violations) {
        ArchCondition<JavaClass> condition = new ArchCondition<>(sentence) {
            private Set<JavaClass> api = Set.of();

            @Override
            public void init(Collection<JavaClass> classes) {
                api = api(classes);
            }

            @Override
            public void check(JavaClass type, ConditionEvents events) {
                violations.apply(api, type).forEach(line -> events.add(SimpleConditionEvent.violated(type, line)));
            }
        };
        return classes().should(condition).as(sentence);
    }
}
