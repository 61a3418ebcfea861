package dev.mullion.integration;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The directions in which modules and packages may depend on each other. */
class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages(
                    "dev.mullion.dialects", "dev.mullion.engine", "dev.mullion.connectors", "dev.mullion.server");

    @ParameterizedTest(name = "{0} uses only {1}")
    @CsvSource(delimiter = '|', textBlock = """
            dialects            | dialects
            dialects.type       | dialects.type
            dialects.plan       | dialects.type
            dialects.capability | dialects.type dialects.plan
            dialects.write      | dialects.type dialects.plan dialects.capability
            dialects.vendor     | dialects.type dialects.plan dialects.capability
            engine              | dialects
            engine.error        | engine.error
            engine.value        | dialects.type dialects.plan engine.error
            engine.source       | dialects engine.error engine.value
            engine.parse        | dialects.type engine.error engine.source engine.value
            engine.function     | dialects.type dialects.plan dialects.capability engine.error engine.source engine.value
            engine.bind         | dialects.type dialects.plan engine.error engine.source engine.value engine.parse engine.function
            engine.cache        | dialects engine.error engine.source engine.value engine.parse engine.bind
            engine.estimate     | dialects.type dialects.plan
            engine.rewrite      | dialects.type dialects.plan engine.estimate
            engine.stream       | dialects.type dialects.plan engine.error engine.source engine.value
            engine.place        | dialects engine.error engine.source engine.value engine.estimate engine.rewrite engine.stream
            engine.work         | dialects engine.error engine.source engine.value engine.estimate engine.stream engine.place
            engine.execute      | dialects engine.error engine.source engine.value engine.estimate engine.place engine.stream engine.work
            engine.explain      | dialects engine.source engine.value engine.estimate engine.rewrite engine.place engine.execute engine.stream engine.work
            engine.range        | dialects engine.error engine.function engine.value
            engine.schedule     | engine.error engine.source
            engine.store        | dialects engine.error engine.source engine.value
            engine.probe        | dialects engine.error engine.source engine.value engine.execute
            engine.control      | dialects engine.error engine.source engine.value engine.report
            server.access       | engine.error engine.source
            engine.report       | dialects engine.error engine.source engine.value engine.probe
            engine.browse       | dialects engine.error engine.source engine.value engine.parse engine.execute engine.session
            engine.view         | dialects engine.error engine.source engine.value engine.parse engine.bind engine.report engine.store engine.session
            engine.local        | dialects engine.error engine.source engine.value engine.function engine.range engine.store engine.value
            engine.continuous   | dialects engine.error engine.source engine.value engine.parse engine.function engine.bind engine.range engine.schedule engine.store engine.local engine.report engine.execute engine.session engine.value
            connectors          | dialects engine.error engine.source engine.value engine.function
            """)
    void packagesKeepTheirDirection(String user, String used) {
        String[] allowed = Stream.of((user + " " + used).split(" ", -1))
                .map(name -> "dev.mullion." + name + "..")
                .toArray(String[]::new);
        classes()
                .that()
                .resideInAPackage("dev.mullion." + user + "..")
                .should()
                .onlyDependOnClassesThat(JavaClass.Predicates.resideInAnyPackage(allowed)
                        .or(JavaClass.Predicates.resideOutsideOfPackage("dev.mullion..")))
                .check(PRODUCT);
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("dev.mullion.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void dialectsDoNoInputOrOutput() {
        noClasses()
                .that()
                .resideInAPackage("dev.mullion.dialects..")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        "java\\.(net|nio\\.file)\\..*|java\\.io\\.(File|.*Stream).*|java\\.sql\\.(Connection|Statement|ResultSet)")
                .check(PRODUCT);
    }

    @Test
    void calciteDoesNotExecute() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.apache.calcite.adapter..", "org.apache.calcite.interpreter..", "org.apache.calcite.jdbc..")
                .check(PRODUCT);
    }

    @Test
    void everyPackageSaysWhatLivesInIt() {
        Set<String> described = PRODUCT.stream()
                .filter(each -> each.getSimpleName().equals("package-info"))
                .map(JavaClass::getPackageName)
                .collect(Collectors.toSet());
        assertThat(PRODUCT.stream().map(JavaClass::getPackageName).distinct())
                .isNotEmpty()
                .isSubsetOf(described);
    }
}
