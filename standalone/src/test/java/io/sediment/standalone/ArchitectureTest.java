package io.sediment.standalone;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {
  static final List<String> SERVICES =
      List.of(
          "io.sediment.registry..",
          "io.sediment.ingest..",
          "io.sediment.query..",
          "io.sediment.maintenance..");

  private static final String[] KAFKA_AND_QUARKUS = {
    "org.apache.kafka..",
    "kafka..",
    "io.quarkus..",
    "io.smallrye..",
    "jakarta..",
    "org.eclipse.microprofile.."
  };
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.sediment");

  @ParameterizedTest
  @FieldSource("SERVICES")
  void aServiceUsesNoOther(String service) {
    String[] others =
        SERVICES.stream().filter(other -> !other.equals(service)).toArray(String[]::new);
    noClasses()
        .that()
        .resideInAPackage(service)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(others)
        .check(PRODUCT);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "io.sediment.rrd..",
        "io.sediment.storage..",
        "io.sediment.datasets..",
        "io.sediment.rows..",
        "io.sediment.formats..",
        "io.sediment.tables..",
        "io.sediment.dataframes..",
        "io.sediment.sql.."
      })
  void aLibraryIsPlainJava(String library) {
    noClasses()
        .that()
        .resideInAPackage(library)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(KAFKA_AND_QUARKUS)
        .check(PRODUCT);
  }

  @Test
  void theCommandLineIsOnlyAClient() {
    noClasses()
        .that()
        .resideInAPackage("io.sediment.cli..")
        .should()
        .dependOnClassesThat(
            resideInAPackage("io.sediment..").and(resideOutsideOfPackage("io.sediment.cli..")))
        .check(PRODUCT);
  }

  @Test
  void theCatalogDecidesWithoutInfrastructure() {
    noClasses()
        .that()
        .resideInAPackage("io.sediment.registry.catalog..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(KAFKA_AND_QUARKUS)
        .orShould()
        .dependOnClassesThat()
        .resideInAnyPackage("java.sql..", "javax.sql..", "org.postgresql..")
        .check(PRODUCT);
  }
}
