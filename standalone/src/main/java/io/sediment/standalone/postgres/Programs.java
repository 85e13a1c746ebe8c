package io.sediment.standalone.postgres;

import io.sediment.standalone.host.StartException;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs PostgreSQL's programs, with their output in one log file. */
record Programs(Path folder, Account account, Path log) {
  Process start(String program, List<String> arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(folder.resolve(program).toString()));
    command.addAll(arguments);
    ProcessBuilder builder =
        account
            .command(command)
            .directory(folder.toFile())
            .redirectOutput(Redirect.appendTo(log.toFile()));
    // The user's own database settings, locale and time zone are not for this database.
    builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
    builder.environment().put("LC_ALL", "C");
    builder.environment().put("TZ", "UTC");
    return builder.start();
  }

  void run(String program, String... arguments) throws IOException {
    int status = start(program, List.of(arguments)).onExit().join().exitValue();
    if (status != 0) {
      throw new StartException(explainExit(program, status));
    }
  }

  String explainExit(String program, int status) {
    return "The embedded PostgreSQL (%s) ended with status %d. Its reason is in %s."
        .formatted(program, status, log);
  }
}
