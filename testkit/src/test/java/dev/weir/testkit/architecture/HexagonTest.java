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
import dev.weir.testkit.architecture.shop.adapters.db.OrderTable;
import dev.weir.testkit.architecture.shop.adapters.web.Page;
import dev.weir.testkit.architecture.shop.adapters.web.forms.Form;
import dev.weir.testkit.architecture.shop.adapters.webhook.Hook;
import dev.weir.testkit.architecture.shop.application.Checkout;
import dev.weir.testkit.architecture.shop.application.Refunds;
import dev.weir.testkit.architecture.shop.client.Customer;
import dev.weir.testkit.architecture.shop.domain.Order;
import dev.weir.testkit.architecture.shop.domain.Orders;
import dev.weir.testkit.architecture.shop.domain.price.Price;
import dev.weir.testkit.architecture.shop.domainutil.Stray;
import dev.weir.testkit.architecture.shop.main.Shop;
import dev.weir.testkit.architecture.shop.support.Html;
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
            Order.class,
            Price.class,
            Checkout.class,
            Page.class,
            Form.class,
            Hook.class,
            Shop.class,
            Customer.class,
            Html.class,
            Orders.class,
            OrderTable.class,
            Refunds.class);
    private static final JavaClasses ALL = new ClassFileImporter().importPackages(SHOP);
    private static final Hexagon HEXAGON = shop().build();

    static Stream<Arguments> offenders() {
        return Stream.of(
                arguments(HEXAGON.coreIsPure(), Order.UsesJdbc.class, 1),
                arguments(HEXAGON.coreIsPure(), Order.UsesFiles.class, 2),
                arguments(HEXAGON.coreIsPure(), Order.UsesALibrary.class, 1),
                arguments(HEXAGON.coreIsPure(), Checkout.TouchesTheProcessInEightWays.class, 8),
                arguments(HEXAGON.coreIsPure(), Checkout.ReadsItsSurroundingsInTenWays.class, 10),
                arguments(HEXAGON.dependenciesPointInward(), Order.KnowsTheApplication.class, 1),
                arguments(HEXAGON.dependenciesPointInward(), Checkout.KnowsTheSupport.class, 1),
                arguments(HEXAGON.dependenciesPointInward(), Checkout.KnowsAnAdapter.class, 1),
                arguments(HEXAGON.dependenciesPointInward(), Page.KnowsTheAssembly.class, 1),
                arguments(HEXAGON.dependenciesPointInward(), Page.KnowsAClient.class, 1),
                arguments(HEXAGON.adaptersAreUnawareOfEachOther(), Page.KnowsAnotherAdapter.class, 1),
                arguments(HEXAGON.supportSeesNoAdapter(), Html.KnowsAnAdapter.class, 1),
                arguments(HEXAGON.assemblyHoldsNoUseCase(), Shop.DoesWorkInFourWays.class, 4),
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
                ".domian",
                Hexagon.builder(SHOP + ".domian"),
                ".app",
                shop().application(SHOP + ".app"),
                ".adapter",
                shop().adapters(SHOP + ".adapter"),
                ".Main",
                shop().assembly(SHOP + ".Main"),
                ".clients",
                shop().clients(SHOP + ".clients"),
                ".Orderz",
                shop().ports(SHOP + ".Orderz"),
                ".Refundz",
                shop().useCases(SHOP + ".Refundz"),
                ".application.Check",
                shop().allowSystemAccessIn(SHOP + ".application.Check"));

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
    void oneAdapterMayBeAllowedTheClientsAndNoMore() {
        ArchRule web = shop().allowClientsIn(SHOP + ".adapters.web").build().dependenciesPointInward();
        ArchRule other = shop().allowClientsIn(SHOP + ".adapters.db").build().dependenciesPointInward();

        assertThat(violations(web, Page.KnowsAClient.class)).isEmpty();
        assertThat(violations(web, Page.KnowsTheAssembly.class)).hasSize(1);
        assertThat(violations(other, Page.KnowsAClient.class)).hasSize(1);
    }

    @Test
    void theRulesForSupportAndUseCasesApplyOnlyOnceTheseAreNamed() {
        Hexagon plain = Hexagon.builder(SHOP + ".domain")
                .application(SHOP + ".application")
                .adapters(SHOP + ".adapters")
                .assembly(SHOP + ".main")
                .build();

        assertThat(violations(plain.supportSeesNoAdapter(), Html.KnowsAnAdapter.class))
                .isEmpty();
        assertThat(violations(plain.assemblyHoldsNoUseCase(), Shop.DoesWorkInFourWays.class))
                .isEmpty();
    }

    @Test
    void checkingAllReportsEachBrokenRuleWithItsViolations() {
        HEXAGON.check(soundAnd());

        assertThatThrownBy(() -> HEXAGON.check(soundAnd(Order.UsesJdbc.class, Stray.class)))
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll(
                        "2 failures", "the core is pure", "UsesJdbc", "each class is in a layer", "Stray");
    }

    @Test
    void patternsNameTheProjectsPackagesButNoLibrarys() {
        Hexagon patterns = Hexagon.builder("..domain..")
                .application("dev..shop.app*..")
                .support("..support")
                .adapters("..shop.adapters..")
                .assembly("dev.*.testkit..main..")
                .clients("..client..")
                .build();

        patterns.check(soundAnd());
        assertThat(violations(patterns.coreIsPure(), Order.UsesALibrarysDomain.class))
                .hasSize(1);
        assertThat(violations(patterns.adaptersAreUnawareOfEachOther(), Page.KnowsAnotherAdapter.class))
                .hasSize(1);
        assertThat(violations(patterns.eachClassIsInALayer(), Stray.class)).hasSize(1);
    }

    @Test
    void aPatternThatMatchesOnlyInsideAnotherLayerFails() {
        assertThat(violations(shop().application("..price..").build().coreIsPure()))
                .containsExactly("..price matches no class: it is mistyped, or was not imported");
    }

    @Test
    void layersThatOverlapAndMalformedNamesAreRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Hexagon.builder("com.acme.domain").application("com.acme"))
                .withMessage("com.acme (application) overlaps com.acme.domain (domain)");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Hexagon.builder("com/acme"))
                .withMessageContaining("is neither a name");
    }

    private static HexagonBuilder shop() {
        return Hexagon.builder(SHOP + ".domain")
                .application(SHOP + ".application..")
                .adapters(SHOP + ".adapters")
                .assembly(SHOP + ".main")
                .support(SHOP + ".support")
                .clients(SHOP + ".client")
                .ports(SHOP + ".domain")
                .useCases(Refunds.class.getName());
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
