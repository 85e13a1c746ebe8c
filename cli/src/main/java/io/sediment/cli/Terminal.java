package io.sediment.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;

/**
 * Standard output and error. Lines may hold users' text, so their control characters are escaped.
 *
 * @param interactive whether a person watches standard error
 */
record Terminal(PrintWriter out, PrintWriter err, boolean interactive) {
  static Terminal system() {
    // Java cannot ask whether standard error alone is a terminal, so the launcher says.
    return new Terminal(
        writer(System.out), writer(System.err), Boolean.getBoolean("sediment.terminal"));
  }

  /** Whether standard output is a terminal, as the launcher says. */
  static boolean outputIsScreen() {
    return Boolean.getBoolean("sediment.screen");
  }

  private static PrintWriter writer(OutputStream stream) {
    return new PrintWriter(new BufferedWriter(new OutputStreamWriter(stream, UTF_8)));
  }

  void line(String text) {
    out.println(Text.printable(text));
  }

  void error(String text) {
    out.flush();
    err.println(Text.printable(text));
    err.flush();
  }

  void flush() {
    out.flush();
    err.flush();
  }
}
