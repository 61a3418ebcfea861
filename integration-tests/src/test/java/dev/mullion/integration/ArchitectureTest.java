package dev.mullion.integration;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.mullion.engine.source.Inquiry;
import java.util.Comparator;
import java.util.List;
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
                    "dev.mullion.plan",
                    "dev.mullion.dialects",
                    "dev.mullion.engine",
                    "dev.mullion.connectors",
                    "dev.mullion.server");

    /** From the ground up. A package may use those before it, and belongs to the last entry that it lies in. */
    private static final List<String> LAYERS = List.of("""
            plan.type plan dialects.capability dialects.write dialects
            engine.error engine.value engine.scope engine.batch engine.duckdb engine.access engine.source engine.catalog
            engine.language.parse engine.language.function engine.language.bind
            engine.plan.rule engine.plan.cost engine.plan.rewrite engine.plan.place engine.plan.physical
            engine.plan.weigh engine.plan.cache engine.plan.explain
            engine.store engine.run engine.admin engine.session engine.stored
            connectors
            server.access server.observe server.config server.client server.http server.avatica
            server.postgres.wire server.postgres server.endpoint server
            """.strip().split("\\s+", -1));

    @Test
    void everyPackageUsesOnlyThoseBeforeIt() {
        assertThat(PRODUCT.stream()
                        .flatMap(each -> each.getDirectDependenciesFromSelf().stream())
                        .filter(use -> use.getTargetClass().getPackageName().startsWith("dev.mullion.")
                                && layer(use.getTargetClass()) > layer(use.getOriginClass()))
                        .map(Dependency::getDescription))
                .isEmpty();
    }

    private static int layer(JavaClass type) {
        return LAYERS.indexOf(LAYERS.stream()
                .filter(layer -> (type.getPackageName() + ".").startsWith("dev.mullion." + layer + "."))
                .max(Comparator.comparingInt(String::length))
                .orElseThrow(() -> new AssertionError(type.getPackageName() + " is in no layer")));
    }

    @ParameterizedTest(name = "{0} uses only {1}")
    @CsvSource(delimiter = '|', textBlock = """
            dialects.standard         | plan dialects.capability
            engine.value              | plan dialects.capability engine.error
            engine.language.parse     | plan.type engine.error engine.value engine.catalog
            engine.language.function  | plan dialects.capability engine.error engine.value
            engine.language.bind      | plan engine.error engine.value engine.scope engine.batch engine.source engine.catalog engine.language
            engine.plan.cost          | plan
            engine.plan.rule          | plan
            engine.plan.rewrite       | plan engine.plan.rule engine.plan.cost
            engine.plan.place         | plan dialects.capability engine.error engine.scope engine.source engine.catalog engine.plan engine.batch
            engine.store              | plan dialects engine.error engine.value engine.scope engine.batch engine.duckdb engine.source
            engine.admin.schedule     | engine.error engine.scope
            engine.stored.range       | plan engine.error engine.value engine.language.function
            server.access             | engine.error engine.access
            server.client             | plan engine server.config
            connectors                | plan dialects engine.error engine.value engine.scope engine.batch engine.duckdb engine.source engine.language.function engine.plan.cost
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
    void aRunPlansNothing() {
        noClasses()
                .that()
                .resideInAPackage("dev.mullion.engine.run..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "dev.mullion.engine.plan.cost",
                        "dev.mullion.engine.plan.rewrite",
                        "dev.mullion.engine.plan.rule",
                        "dev.mullion.engine.language..")
                .check(PRODUCT);
    }

    @Test
    void vendorsAreKnownOnlyToTheirRegistry() {
        noClasses()
                .that()
                .doNotHaveSimpleName("Vendors")
                .and()
                .resideInAnyPackage(
                        "dev.mullion.connectors.jdbc",
                        "dev.mullion.connectors.jdbc.driver",
                        "dev.mullion.connectors.jdbc.write")
                .should()
                .dependOnClassesThat()
                .haveNameMatching("dev\\.mullion\\.connectors\\.jdbc\\.(?!driver|write)\\w+\\..*")
                .check(PRODUCT);
    }

    /** A source's own schema has every table, whatever the user was granted. */
    @Test
    void tablesAreFoundOnlyThroughTheCatalog() {
        noClasses()
                .that()
                .resideOutsideOfPackages(
                        "dev.mullion.engine.catalog", "dev.mullion.engine.source", "dev.mullion.connectors..")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Inquiry.class)
                .check(PRODUCT);
    }

    @Test
    void noStateIsKeptByThread() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .areAssignableTo(ThreadLocal.class)
                .check(PRODUCT);
    }

    @Test
    void aClassNameIsUsedOnce() {
        assertThat(PRODUCT.stream()
                        .filter(JavaClass::isTopLevelClass)
                        .map(JavaClass::getSimpleName)
                        .filter(name -> !name.equals("package-info")))
                .doesNotHaveDuplicates();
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
