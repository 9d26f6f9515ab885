package dev.weir.testkit.architecture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.ArchRule;
import dev.weir.testkit.architecture.shop.adapters.Shared;
import dev.weir.testkit.architecture.shop.adapters.web.Page;
import dev.weir.testkit.architecture.shop.adapters.web.forms.Form;
import dev.weir.testkit.architecture.shop.adapters.webhook.Hook;
import dev.weir.testkit.architecture.shop.application.Checkout;
import dev.weir.testkit.architecture.shop.client.Customer;
import dev.weir.testkit.architecture.shop.domain.Order;
import dev.weir.testkit.architecture.shop.domain.price.Price;
import dev.weir.testkit.architecture.shop.domainutil.Stray;
import dev.weir.testkit.architecture.shop.main.Shop;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class HexagonTest {
    private static final String SHOP = "dev.weir.testkit.architecture.shop";
    private static final List<Class<?>> SOUND = List.of(
            Order.class, Price.class, Checkout.class, Page.class, Form.class, Hook.class, Shop.class, Customer.class);
    private static final JavaClasses ALL = new ClassFileImporter().importPackages(SHOP);
    private static final Hexagon HEXAGON = shop().build();

    static Stream<Arguments> offenders() {
        return Stream.of(
                arguments(HEXAGON.coreIsPure(), Order.UsesJdbc.class, 1),
                arguments(HEXAGON.coreIsPure(), Order.UsesFiles.class, 2),
                arguments(HEXAGON.coreIsPure(), Order.UsesALibrary.class, 1),
                arguments(HEXAGON.dependenciesPointInward(), Order.KnowsTheApplication.class, 1),
                arguments(HEXAGON.dependenciesPointInward(), Checkout.KnowsAnAdapter.class, 1),
                arguments(HEXAGON.dependenciesPointInward(), Page.KnowsTheAssembly.class, 1),
                arguments(HEXAGON.dependenciesPointInward(), Page.KnowsAClient.class, 1),
                arguments(HEXAGON.adaptersAreUnawareOfEachOther(), Page.KnowsAnotherAdapter.class, 1),
                arguments(HEXAGON.clientsUseNoServerCode(), Customer.KnowsTheDomain.class, 1),
                arguments(HEXAGON.packagesHaveNoCycles(), Order.ClosesACycle.class, 1),
                arguments(HEXAGON.eachClassIsInALayer(), Stray.class, 1),
                arguments(HEXAGON.eachClassIsInALayer(), Shared.class, 1),
                arguments(HEXAGON.coreReadsNoSystemClock(), Checkout.ReadsTheClockInSevenWays.class, 7),
                arguments(HEXAGON.coreMakesNoThreads(), Checkout.TakesThreadsInEightWays.class, 8));
    }

    @Test
    void aSoundProjectPassesEachRule() {
        assertThat(HEXAGON.rules())
                .allSatisfy(rule -> assertThat(violations(rule)).isEmpty());
    }

    @ParameterizedTest(name = "{0}: {1}")
    @MethodSource("offenders")
    void aRuleRejectsItsOffenderByName(ArchRule rule, Class<?> offender, int count) {
        assertThat(violations(rule, offender)).hasSize(count).allMatch(line -> line.contains(offender.getName()));
    }

    @Test
    void eachRuleHasAnOffender() {
        assertThat(offenders()
                        .map(offence -> ((ArchRule) offence.get()[0]).getDescription())
                        .distinct())
                .isEqualTo(
                        HEXAGON.rules().stream().map(ArchRule::getDescription).toList());
    }

    @Test
    void aMistypedNameFailsEachRule() {
        Map<String, HexagonBuilder> mistyped = Map.of(
                ".domian", Hexagon.builder(SHOP + ".domian"),
                ".app", shop().application(SHOP + ".app"),
                ".adapter", shop().adapters(SHOP + ".adapter"),
                ".Main", shop().assembly(SHOP + ".Main"),
                ".clients", shop().clients(SHOP + ".clients"),
                ".application.Check", shop().allowSystemAccessIn(SHOP + ".application.Check"));

        mistyped.forEach((name, builder) -> assertThat(builder.build().rules())
                .allSatisfy(rule -> assertThatThrownBy(() -> rule.check(soundAnd()))
                        .hasMessageContaining(SHOP + name + " matches no class")));
    }

    @Test
    void importingNothingFailsEachRule() {
        JavaClasses nothing = new ClassFileImporter().importPackages(SHOP + ".absent");

        assertThat(HEXAGON.rules())
                .allSatisfy(
                        rule -> assertThatThrownBy(() -> rule.check(nothing)).isInstanceOf(AssertionError.class));
    }

    @Test
    void theCoreMayUseWhatIsAllowedAndNoMore() {
        ArchRule rule = shop().allowInCore("org.assertj").build().coreIsPure();

        assertThat(violations(rule, Order.UsesALibrary.class)).isEmpty();
        assertThat(violations(rule, Order.UsesJdbc.class)).hasSize(1);
    }

    @Test
    void oneClassOfTheCoreMayBeLetAtTheSystem() {
        Hexagon lenient = shop().allowSystemAccessIn(Checkout.ReadsTheClockInSevenWays.class.getName())
                .build();
        Class<?>[] both = {Checkout.ReadsTheClockInSevenWays.class, Checkout.TakesThreadsInEightWays.class};

        assertThat(violations(lenient.coreReadsNoSystemClock(), both)).isEmpty();
        assertThat(violations(lenient.coreMakesNoThreads(), both)).hasSize(8);
    }

    @Test
    void layersThatOverlapAndPatternsAreRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Hexagon.builder("com.acme.domain").application("com.acme"))
                .withMessage("com.acme (application) overlaps com.acme.domain (domain)");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Hexagon.builder("..domain.."))
                .withMessageContaining("is not a full name");
    }

    private static HexagonBuilder shop() {
        return Hexagon.builder(SHOP + ".domain")
                .application(SHOP + ".application..")
                .adapters(SHOP + ".adapters")
                .assembly(SHOP + ".main")
                .clients(SHOP + ".client");
    }

    private static List<String> violations(ArchRule rule, Class<?>... offenders) {
        return rule.evaluate(soundAnd(offenders)).getFailureReport().getDetails();
    }

    private static JavaClasses soundAnd(Class<?>... offenders) {
        Class<?>[] wanted = Stream.concat(SOUND.stream(), Stream.of(offenders)).toArray(Class<?>[]::new);
        return ALL.that(
                DescribedPredicate.describe("wanted", type -> Stream.of(wanted).anyMatch(type::isEquivalentTo)));
    }
}
