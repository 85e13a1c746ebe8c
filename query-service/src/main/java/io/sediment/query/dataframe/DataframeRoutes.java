package io.sediment.query.dataframe;

import io.sediment.dataframes.Narrowing;
import io.sediment.dataframes.SegmentSelection;
import io.sediment.query.catalog.Entries;
import io.sediment.query.catalog.Entry;
import io.sediment.query.chunk.SegmentExports;
import io.sediment.query.dataset.Assets;
import io.sediment.query.dataset.DatasetImage;
import io.sediment.query.dataset.DatasetImages;
import io.sediment.query.dataset.Segment;
import io.sediment.query.http.Exchange;
import io.sediment.query.http.Routes;
import io.sediment.query.rest.Inputs;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Router;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The HTTP routes that read a dataset's data: as rows, or as a recording. */
@Singleton
final class DataframeRoutes {
  private static final String DATASET = "/api/v1/datasets/:dataset";
  private static final String VERSION = "version";
  private static final String SEGMENT = "segment";

  private final Routes routes;
  private final Entries entries;
  private final DatasetImages images;
  private final Dataframes frames;
  private final Assets assets;
  private final SegmentExports exports;

  DataframeRoutes(
      Routes routes,
      Entries entries,
      DatasetImages images,
      Dataframes frames,
      Assets assets,
      SegmentExports exports) {
    this.routes = routes;
    this.entries = entries;
    this.images = images;
    this.frames = frames;
    this.assets = assets;
    this.exports = exports;
  }

  void install(@Observes Router router) {
    routes.add(router, HttpMethod.POST, DATASET + "/dataframe", this::dataframe);
    routes.add(router, HttpMethod.GET, DATASET + "/logged", this::logged);
    routes.add(router, HttpMethod.GET, DATASET + "/segments", this::segments);
    routes.add(router, HttpMethod.GET, DATASET + "/export", this::export);
  }

  private void dataframe(Exchange exchange) {
    exchange.allowOnly();
    DataframeRequest request = exchange.json(DataframeRequest.class);
    DatasetImage image = image(exchange, dataset(exchange), request.version());
    exchange.replyRows(frames.dataframe(image, request.query()).read(request.narrowing()));
  }

  private void logged(Exchange exchange) {
    exchange.allowOnly("entity", SEGMENT, VERSION);
    String entity = required(exchange, "entity");
    List<String> segments = exchange.queries(SEGMENT);
    DatasetImage image = image(exchange, dataset(exchange));
    exchange.replyRows(
        frames.logged(image, entity, segments.isEmpty() ? null : segments).read(Narrowing.ALL));
  }

  private void segments(Exchange exchange) {
    exchange.allowOnly(VERSION);
    exchange.replyRows(frames.segments(image(exchange, dataset(exchange))).read(Narrowing.ALL));
  }

  private void export(Exchange exchange) {
    exchange.allowOnly(SEGMENT, "assets", VERSION);
    String id = required(exchange, SEGMENT);
    boolean withAssets = exchange.query("assets").isEmpty() || exchange.flag("assets");
    Entry dataset = dataset(exchange);
    DatasetImage image = image(exchange, dataset);
    Segment segment =
        image.segment(id).orElseThrow(() -> SegmentSelection.unknown(id, image.segmentIds()));
    Optional<Entry> holder = withAssets ? assets.datasetOf(dataset) : Optional.empty();
    SegmentExports.Export file =
        exports.of(
            dataset.name(), segment, holder.map(all -> assets.applying(all, id)).orElse(List.of()));
    exchange.replyBytes(200, "application/octet-stream", file.sizeBytes(), file.writer());
  }

  private Entry dataset(Exchange exchange) {
    return entries.getByNameOrId(exchange.path("dataset")).requireDataset();
  }

  private DatasetImage image(Exchange exchange, Entry dataset) {
    return image(exchange, dataset, exchange.number(VERSION).orElse(null));
  }

  private DatasetImage image(Exchange exchange, Entry dataset, @Nullable Long version) {
    DatasetImage image = images.at(dataset, version);
    exchange.setHeader("Sediment-Version", Long.toString(image.version()));
    return image;
  }

  private static String required(Exchange exchange, String name) {
    return Inputs.required(exchange.query(name).orElse(null), "'" + name + "'");
  }
}
