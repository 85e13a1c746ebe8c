package io.sediment.standalone;

import io.quarkus.runtime.annotations.QuarkusMain;
import io.sediment.cli.Sediment;

/** The command line, with a server behind {@code serve} and {@code demo}. */
@QuarkusMain
public final class Main {
  private Main() {}

  public static void main(String... args) {
    System.exit(Sediment.run(new StandaloneServer(), args));
  }
}
