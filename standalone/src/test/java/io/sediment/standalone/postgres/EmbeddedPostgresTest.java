package io.sediment.standalone.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sediment.standalone.host.DataFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedPostgresTest {
  @TempDir Path root;

  @Test
  void isDurableAndNeedsItsPassword() throws IOException, SQLException {
    try (DataFolder data = DataFolder.lock(root);
        var postgres = new EmbeddedPostgres(data)) {
      postgres.start();

      assertThat(query(postgres, "show fsync")).isEqualTo("on");
      assertThat(query(postgres, "show synchronous_commit")).isEqualTo("on");
      assertThat(
              query(
                  postgres, "select string_agg(distinct auth_method, ',') from pg_hba_file_rules"))
          .isEqualTo("scram-sha-256");
      assertThatThrownBy(
              () ->
                  DriverManager.getConnection(postgres.jdbcUrl(), EmbeddedPostgres.USER, "wrong")
                      .close())
          .hasMessageContaining("password authentication failed");
      assertThat(Files.getPosixFilePermissions(data.postgres().resolve("password")))
          .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }
  }

  @Test
  void replacesAnOrphanAndOpensAfterAMove() throws IOException, SQLException {
    Path first = root.resolve("first");
    try (DataFolder data = DataFolder.lock(first);
        var orphan = new EmbeddedPostgres(data)) {
      orphan.start();
      query(orphan, "create table kept as select 'row' as value; select 1");
      try (var successor = new EmbeddedPostgres(data)) {
        successor.start();

        assertThat(query(successor, "table kept")).isEqualTo("row");
        assertThatThrownBy(() -> query(orphan, "select 1")).isInstanceOf(SQLException.class);
      }
    }
    try (DataFolder data = DataFolder.lock(Files.move(first, root.resolve("moved here")));
        var postgres = new EmbeddedPostgres(data)) {
      // As after a reboot, when the old id belongs to some other process.
      Path cluster = data.postgres().resolve("cluster");
      Process bystander = new ProcessBuilder("sleep", "600").start();
      try {
        Files.writeString(PidFile.in(cluster), bystander.pid() + "\n" + cluster + "\n");
        postgres.start();

        assertThat(query(postgres, "table kept")).isEqualTo("row");
        assertThat(bystander.isAlive()).isTrue();
      } finally {
        bystander.destroy();
      }
    }
  }

  /** Gives the first value of the last statement. */
  private static String query(EmbeddedPostgres postgres, String sql) throws SQLException {
    try (Connection connection =
            DriverManager.getConnection(
                postgres.jdbcUrl(), EmbeddedPostgres.USER, postgres.password());
        Statement statement = connection.createStatement()) {
      if (!statement.execute(sql)) {
        statement.getMoreResults();
      }
      ResultSet rows = statement.getResultSet();
      assertThat(rows.next()).isTrue();
      return rows.getString(1);
    }
  }
}
