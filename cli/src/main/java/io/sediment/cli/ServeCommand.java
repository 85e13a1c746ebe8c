package io.sediment.cli;

import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "serve", description = "Run the whole catalog in one process, on a folder.")
final class ServeCommand implements Callable<Integer> {
  @Mixin ServeOptions options = new ServeOptions();

  private final Server server;
  private final Terminal terminal;

  ServeCommand(Server server, Terminal terminal) {
    this.server = server;
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    options.check();
    return server.serve(options, () -> announce(options, terminal));
  }

  static void announce(ServeOptions options, Terminal terminal) {
    ServerAddress address = options.address();
    terminal.line("Sediment is ready.");
    terminal.line("  Rerun SDK and Viewer  rerun+" + address);
    terminal.line("  REST                  " + address + "/api/v1");
    options
        .kafkaPort()
        .ifPresent(port -> terminal.line("  Kafka                 " + options.host() + ":" + port));
    terminal.line("  Data                  " + options.data());
    terminal.flush();
  }
}
