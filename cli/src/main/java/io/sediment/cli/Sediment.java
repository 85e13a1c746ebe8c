package io.sediment.cli;

import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.HelpCommand;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code sediment} command. */
@Command(
    name = "sediment",
    description = "A durable catalog for multimodal robotics data.",
    mixinStandardHelpOptions = true,
    versionProvider = Sediment.Version.class,
    synopsisSubcommandLabel = "COMMAND",
    usageHelpWidth = 100,
    sortOptions = false,
    scope = ScopeType.INHERIT)
public final class Sediment {
  /** What a shell reports for any other program whose reader has left. */
  private static final int KILLED_BY_SIGPIPE = 141;

  private Sediment() {}

  /** The entry point of the client's jar, which holds no server. */
  public static void main(String[] args) {
    Server absent =
        (options, onReady) -> {
          throw new CommandException(
              "This jar holds only the client. Start the server with the sediment launcher.");
        };
    System.exit(run(absent, args));
  }

  /** Runs one command and returns its exit status. Any failure is one line on standard error. */
  public static int run(Server server, String... args) {
    Terminal terminal = Terminal.system();
    try {
      return commandLine(server, terminal).execute(args);
    } finally {
      terminal.flush();
    }
  }

  static CommandLine commandLine(Server server, Terminal terminal) {
    return new CommandLine(new Sediment())
        .addSubcommand(new ServeCommand(server, terminal))
        .addSubcommand(new DemoCommand(server, terminal))
        .addSubcommand(new ListCommand(terminal))
        .addSubcommand(new ShowCommand(terminal))
        .addSubcommand(new RegisterCommand(terminal))
        .addSubcommand(new UnregisterCommand(terminal))
        .addSubcommand(new ExportCommand(terminal))
        .addSubcommand(new WriteCommand(terminal))
        .addSubcommand(new ReadCommand(terminal))
        .addSubcommand(new SqlCommand(terminal))
        .addSubcommand(new MaintainCommand(terminal))
        .addSubcommand(new RenameCommand(terminal))
        .addSubcommand(new RemoveCommand(terminal))
        .addSubcommand(new WatchCommand(terminal))
        .addSubcommand(new HelpCommand())
        .setOut(terminal.out())
        .setErr(terminal.err())
        .setCaseInsensitiveEnumValuesAllowed(true)
        // A file's name may begin with '@'.
        .setExpandAtFiles(false)
        .setParameterExceptionHandler((misuse, args) -> explain(misuse, terminal))
        .setExecutionExceptionHandler(
            (failure, command, parsed) -> {
              if (failure instanceof Destination.ReaderLeft) {
                return KILLED_BY_SIGPIPE;
              }
              terminal.error(Objects.requireNonNullElse(failure.getMessage(), failure.toString()));
              return 1;
            });
  }

  private static int explain(ParameterException misuse, Terminal terminal) {
    terminal.error(String.valueOf(misuse.getMessage()));
    UnmatchedArgumentException.printSuggestions(misuse, terminal.err());
    String command = misuse.getCommandLine().getCommandSpec().qualifiedName();
    terminal.error("Run '" + command + " --help' to see what it takes.");
    return 1;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Sediment.class.getPackage().getImplementationVersion();
      return new String[] {"sediment " + Objects.requireNonNullElse(version, "(unpackaged)")};
    }
  }
}
