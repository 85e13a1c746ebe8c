package io.sediment.formats.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class DatabaseTest {
  @Test
  void reachesOnlyItsOwnFile(@TempDir Path temp) throws Exception {
    Path own = Files.writeString(temp.toRealPath().resolve("it's.txt"), "own");
    Path other = Files.writeString(own.resolveSibling("other.txt"), "other");

    try (Database database = Database.open(Map.of(), own)) {
      assertThat(first(database, contentOf(own))).isEqualTo("own");
      assertThatThrownBy(() -> first(database, contentOf(other)))
          .hasMessageContaining("Permission Error");
      assertThatThrownBy(() -> first(database, "SET enable_external_access = true"))
          .isInstanceOf(SQLException.class)
          .hasMessageContaining("Cannot");
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void leavesNoLibraryForACrashToStrand() throws Exception {
    Database.open(Map.of()).close();

    assertThat(Files.readAllLines(Path.of("/proc/self/maps")))
        .filteredOn(mapping -> mapping.contains("libduckdb_java"))
        .isNotEmpty()
        .allMatch(mapping -> mapping.endsWith("(deleted)"));
  }

  private static String contentOf(Path file) {
    return "SELECT content FROM read_text(" + Database.literal(file.toString()) + ")";
  }

  private static String first(Database database, String sql) throws SQLException {
    try (Statement statement = database.connection().createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      result.next();
      return result.getString(1);
    }
  }
}
