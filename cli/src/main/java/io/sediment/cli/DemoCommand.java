package io.sediment.cli;

import com.google.gson.JsonObject;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import okhttp3.HttpUrl;
import okhttp3.RequestBody;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "demo", description = "Serve, with sample recordings and labels loaded.")
final class DemoCommand implements Callable<Integer> {
  private static final String DATASET = "demo.pick_and_place";
  private static final String LABELS = "demo_labels";
  private static final List<String> SAMPLES =
      List.of("episode_1.rrd", "episode_2.rrd", "episode_3.rrd", "episode_4.rrd");

  @Mixin ServeOptions options = new ServeOptions();

  private final Server server;
  private final Terminal terminal;

  DemoCommand(Server server, Terminal terminal) {
    this.server = server;
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    options.check();
    return server.serve(options, this::onReady);
  }

  private void onReady() {
    try {
      Api api = new Api(options.address());
      loadEpisodes(api);
      loadLabels(api);
    } catch (CommandException failure) {
      // The server itself is sound, so it keeps serving.
      terminal.error("The samples could not be loaded. " + failure.getMessage());
      ServeCommand.announce(options, terminal);
      return;
    }
    ServeCommand.announce(options, terminal);
    suggest();
  }

  private void loadEpisodes(Api api) {
    Uploads uploads =
        Uploads.send(api, SAMPLES.stream().map(DemoCommand::sample).toList(), terminal);
    JsonObject request = new JsonObject();
    request.add("urls", Json.array(uploads.urls()));
    request.addProperty("on_duplicate", OnDuplicate.SKIP.toString());
    List<String> failures = Outcomes.failures(uploads.register(api, DATASET, request));
    if (!failures.isEmpty()) {
      throw new CommandException(failures.get(0));
    }
  }

  private static void loadLabels(Api api) {
    // A table from an earlier start may have been edited since.
    if (api.find(api.url("entries", LABELS)).isEmpty()) {
      HttpUrl.Builder url = api.url("tables", LABELS, "rows").newBuilder();
      url.addQueryParameter("create", "true").addQueryParameter("key", "rerun_segment_id");
      RequestBody rows =
          sample("labels.csv").body(FileFormat.CSV.mediaType(), LocalFile.UNKNOWN_SIZE, sent -> {});
      Outcomes.accepted(api.post(url.build(), rows, Api.newRequestId()));
    }
  }

  private static LocalFile sample(String name) {
    return new LocalFile(
        name,
        () -> Objects.requireNonNull(DemoCommand.class.getResourceAsStream("samples/" + name)));
  }

  private void suggest() {
    ServerAddress address = options.address();
    String url = address.equals(ServerAddress.DEFAULT) ? "" : " --url " + address;
    """

    Dataset %1$s holds %2$d episodes of a robot arm. Table %5$s holds
    synthetic labels for them. In another terminal, try:

      ./sediment ls%3$s
      ./sediment show %1$s --layers%3$s
      ./sediment register mine PATH/TO/RECORDINGS%3$s
      ./sediment sql "SELECT outcome, count(*) AS frames
        FROM dataframe('%1$s', index => 'time')
        JOIN %5$s USING (rerun_segment_id) GROUP BY outcome"%3$s

    With pip install 'rerun-sdk[catalog]', watch them in the Viewer:

      rerun rerun+%4$s

    or query them from Python:

      from rerun.catalog import CatalogClient
      client = CatalogClient("rerun+%4$s")
      episodes = client.get_dataset("%1$s")
      print(episodes.filter_contents("/arm/joints").reader(index="time"))

    Ctrl-C stops the server. Start it again, and everything is still there.
    """
        .formatted(DATASET, SAMPLES.size(), url, address, LABELS)
        .lines()
        .forEach(terminal::line);
    terminal.flush();
  }
}
