package com.acme.billing;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.ArchRule;
import dev.weir.testkit.architecture.Hexagon;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ArchitectureTest {
    private static final JavaClasses BILLING = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("com.acme.billing");

    private static final Hexagon HEXAGON = Hexagon.builder("com.acme.billing.domain")
            .application("com.acme.billing.application")
            .adapters("com.acme.billing.adapters") // Each package directly below it is one adapter.
            .assembly("com.acme.billing.main")
            .allowInCore("org.jspecify.annotations")
            .build();

    static List<ArchRule> rules() {
        return HEXAGON.rules();
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("rules")
    void billingKeepsTo(ArchRule rule) {
        rule.check(BILLING);
    }

    @Test
    void aSystemClockInTheDomainIsReportedWithItsLine() {
        JavaClasses withMistake = new ClassFileImporter().importPackages("com.acme.billing");

        assertThatThrownBy(() -> HEXAGON.coreReadsNoSystemClock().check(withMistake))
                .hasMessageContaining("java.time.LocalDate.now()")
                .hasMessageContaining("Overdue.java:8");
    }

    @Test
    void aMistypedPackageFailsTheRule() {
        ArchRule mistyped = Hexagon.builder("com.acme.billing.domian").build().coreIsPure();

        assertThatThrownBy(() -> mistyped.check(BILLING)).hasMessageContaining("com.acme.billing.domian");
    }
}
