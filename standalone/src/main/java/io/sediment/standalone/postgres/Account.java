package io.sediment.standalone.postgres;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.sun.security.auth.module.UnixSystem;
import io.sediment.standalone.host.DurableFiles;
import io.sediment.standalone.host.StartException;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;

/**
 * Whom PostgreSQL runs as, since it refuses to run as root.
 *
 * @param prefix the command that becomes this user and then the program that follows it
 */
record Account(int userId, List<String> prefix) {
  /** Root under another name, in a user namespace. Its files stay root's. */
  private static final Account UNMAPPED_ROOT = new Account(0, List.of("unshare", "--user"));

  /** The user nobody, keeping only what it needs to reach a data folder below a closed one. */
  private static final Account NOBODY =
      new Account(
          65534,
          List.of(
              "setpriv",
              "--reuid=65534",
              "--regid=65534",
              "--clear-groups",
              "--securebits=+no_setuid_fixup",
              "--inh-caps=+dac_override",
              "--ambient-caps=+dac_override"));

  /** Finds an account that can run the program. */
  static Account choose(Path program) {
    int userId = (int) new UnixSystem().getUid();
    if (userId != 0) {
      return new Account(userId, List.of());
    }
    return Stream.of(UNMAPPED_ROOT, NOBODY)
        .filter(account -> account.reaches(program))
        .findFirst()
        .orElseThrow(
            () ->
                new StartException(
                    "PostgreSQL does not run as root, and neither unshare nor setpriv can run %s as another user here. Start Sediment as an ordinary user."
                        .formatted(program)));
  }

  /** Makes the folder private to this account, which a copied one may no longer be. */
  void adopt(Path folder) throws IOException {
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
    if (!Files.getAttribute(folder, "unix:uid").equals(userId)) {
      for (Path path : DurableFiles.tree(folder)) {
        Files.setAttribute(path, "unix:uid", userId, NOFOLLOW_LINKS);
      }
    }
  }

  ProcessBuilder command(List<String> command) {
    return new ProcessBuilder(Stream.concat(prefix.stream(), command.stream()).toList())
        .redirectErrorStream(true);
  }

  private boolean reaches(Path program) {
    try {
      return command(List.of("test", "-x", program.toString()))
              .redirectOutput(Redirect.DISCARD)
              .start()
              .onExit()
              .join()
              .exitValue()
          == 0;
    } catch (IOException e) {
      return false;
    }
  }
}
