package dev.weir.testkit.architecture;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.AccessTarget.CodeUnitAccessTarget;
import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.lang.ArchCondition;
import com.tngtech.archunit.lang.ArchRule;
import com.tngtech.archunit.lang.CompositeArchRule;
import com.tngtech.archunit.lang.ConditionEvents;
import com.tngtech.archunit.lang.SimpleConditionEvent;
import java.util.Collection;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The rules of a hexagonal architecture, for the packages that its builder was given. The core is the domain and the
 * application. Each rule also fails if one of the packages holds no class, so a mistyped name cannot switch it off.
 */
public final class Hexagon {
    private final Layout layout;

    Hexagon(Layout layout) {
        this.layout = layout;
    }

    /** Starts with the package of the domain, which is the one layer that must be named. */
    public static HexagonBuilder builder(String domainPackage) {
        return new HexagonBuilder(domainPackage);
    }

    public List<ArchRule> rules() {
        return List.of(
                coreIsPure(),
                dependenciesPointInward(),
                adaptersAreUnawareOfEachOther(),
                clientsUseNoServerCode(),
                packagesHaveNoCycles(),
                eachClassIsInALayer(),
                coreReadsNoSystemClock(),
                coreMakesNoThreads());
    }

    /** The core uses only itself, the parts of the JDK that do no I/O, and what the builder allowed. */
    public ArchRule coreIsPure() {
        return noDependency(
                "the core is pure",
                (from, to) -> layout.isCore(from) && !layout.isCore(to) && !Jdk.isPure(to) && !layout.isLibrary(to));
    }

    /** From the assembly to the adapters to the application to the domain. Only the assembly may use a client. */
    public ArchRule dependenciesPointInward() {
        return noDependency("dependencies point inward", (from, to) -> {
            Layer user = layout.layerOf(from).orElse(Layer.ASSEMBLY);
            return user != Layer.ASSEMBLY
                    && layout.layerOf(to)
                            .filter(used -> used.compareTo(user) > 0)
                            .isPresent();
        });
    }

    public ArchRule adaptersAreUnawareOfEachOther() {
        return noDependency(
                "adapters are unaware of each other",
                (from, to) -> layout.isIn(Layer.ADAPTERS, from)
                        && layout.isIn(Layer.ADAPTERS, to)
                        && !layout.adapterOf(from).equals(layout.adapterOf(to)));
    }

    public ArchRule clientsUseNoServerCode() {
        return noDependency(
                "clients use no server code",
                (from, to) -> layout.isIn(Layer.CLIENTS, from)
                        && layout.layerOf(to)
                                .filter(used -> used != Layer.CLIENTS)
                                .isPresent());
    }

    /** Each package counts by itself, also beside its own subpackages. */
    public ArchRule packagesHaveNoCycles() {
        String sentence = "packages have no cycles";
        return CompositeArchRule.of(rule(sentence, type -> Stream.empty()))
                .and(slices().matching("(**)").should().beFreeOfCycles())
                .as(sentence);
    }

    /** A class directly in the package of the adapters belongs to none of them, and so to no layer. */
    public ArchRule eachClassIsInALayer() {
        return rule("each class is in a layer", type -> {
            boolean placed = layout.isIn(Layer.ADAPTERS, type)
                    ? layout.adapterOf(type).isPresent()
                    : layout.layerOf(type).isPresent();
            return placed || type.getSimpleName().equals("package-info")
                    ? Stream.empty()
                    : Stream.of(type.getName() + " is in no layer");
        });
    }

    public ArchRule coreReadsNoSystemClock() {
        return noCallFromCore("the core reads no system clock", Jdk::readsSystemClock);
    }

    /** Nor does it borrow the JDK's shared ones. It may use a thread factory or an executor that it is given. */
    public ArchRule coreMakesNoThreads() {
        return noCallFromCore("the core makes no threads", Jdk::takesThread);
    }

    private ArchRule noDependency(String sentence, BiPredicate<JavaClass, JavaClass> forbidden) {
        return rule(
                sentence,
                type -> type.getDirectDependenciesFromSelf().stream()
                        .filter(dependency ->
                                forbidden.test(type, dependency.getTargetClass().getBaseComponentType()))
                        .map(Dependency::getDescription));
    }

    private ArchRule noCallFromCore(String sentence, Predicate<CodeUnitAccessTarget> forbidden) {
        return rule(
                sentence,
                type -> !layout.isCore(type) || layout.mayTouchSystem(type)
                        ? Stream.empty()
                        : type.getAccessesFromSelf().stream()
                                .filter(access -> access.getTarget() instanceof CodeUnitAccessTarget target
                                        && forbidden.test(target))
                                .map(JavaAccess::getDescription));
    }

    private ArchRule rule(String sentence, Function<JavaClass, Stream<String>> violations) {
        return classes().should(new Condition(layout, violations)).as(sentence);
    }

    private static final class Condition extends ArchCondition<JavaClass> {
        private final Layout layout;
        private final Function<JavaClass, Stream<String>> violations;
        private List<String> unmatchedNames = List.of();

        Condition(Layout layout, Function<JavaClass, Stream<String>> violations) {
            super("keep to the hexagon");
            this.layout = layout;
            this.violations = violations;
        }

        @Override
        public void init(Collection<JavaClass> classes) {
            unmatchedNames = layout.unmatchedNames(classes);
        }

        @Override
        public void check(JavaClass type, ConditionEvents events) {
            violations.apply(type).forEach(line -> events.add(SimpleConditionEvent.violated(type, line)));
        }

        @Override
        public void finish(ConditionEvents events) {
            unmatchedNames.forEach(line -> events.add(SimpleConditionEvent.violated(layout, line)));
        }
    }
}
