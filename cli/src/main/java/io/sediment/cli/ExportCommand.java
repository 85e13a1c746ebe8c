package io.sediment.cli;

import okhttp3.HttpUrl;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "export", description = "Save a segment, with all its layers, as one .rrd file.")
final class ExportCommand implements Runnable {
  @Parameters(index = "0", paramLabel = "DATASET", description = "A name or an id.")
  String dataset = "";

  @Parameters(index = "1", paramLabel = "SEGMENT", description = "The segment's id.")
  String segment = "";

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "FILE",
      description = "The file, which appears only once it is whole; - for standard output.")
  String output = "";

  @Option(names = "--no-assets", description = "Leave out the dataset's assets.")
  boolean withoutAssets;

  @Mixin VersionOption version = new VersionOption();

  @Mixin Connection connection = new Connection();

  private final Terminal terminal;

  ExportCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    Api api = connection.api();
    HttpUrl.Builder url =
        api.url("datasets", dataset, "export")
            .newBuilder()
            .addQueryParameter("segment", segment)
            .addQueryParameter("assets", Boolean.toString(!withoutAssets));
    version.addTo(url);
    new Download(output, true, terminal)
        .run(api, url.build(), null, (reply, out) -> out.writeAll(reply));
  }
}
