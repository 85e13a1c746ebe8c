package io.sediment.registry.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.sediment.datasets.Columns;
import io.sediment.platform.error.CatalogException;
import io.sediment.rrd.Sorbet;
import io.sediment.schemas.log.ColumnDefined;
import io.sediment.schemas.log.ColumnId;
import io.sediment.schemas.log.EntryKind;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.Failure;
import io.sediment.schemas.log.Layer;
import io.sediment.schemas.log.LayerRegistered;
import io.sediment.schemas.log.LayerState;
import io.sediment.schemas.log.LayerUnregistered;
import io.sediment.schemas.log.OnDuplicate;
import io.sediment.schemas.log.RegisterLayers;
import io.sediment.schemas.log.SchemaDefined;
import io.sediment.schemas.log.SchemaId;
import io.sediment.schemas.log.SourceDeclined;
import io.sediment.schemas.log.SourceResult;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides which recordings of one request become layers. A misfit fails alone. */
final class RegistrationDecider {
  private static final int MAX_LAYERS_PER_SEGMENT = 4096;
  private static final int MAX_ASSETS = 12;
  private static final int MAX_ASSET_MIB = 300;
  private static final int MAX_BLUEPRINT_MIB = 25;

  private final Decision decision;
  private final Catalog state;
  private final Entry dataset;
  private final RegisterLayers command;
  private final Map<SchemaId, SchemaDefined> schemas;
  private final Map<ColumnId, ColumnDefined> columns;

  RegistrationDecider(Decision decision, Entry dataset, RegisterLayers command) {
    this.decision = decision;
    this.state = decision.state();
    this.dataset = dataset;
    this.command = command;
    this.schemas = Maps.uniqueIndex(command.getSchemas(), SchemaDefined::getId);
    this.columns = Maps.uniqueIndex(command.getColumns(), ColumnDefined::getId);
  }

  void decide() {
    checkRequest();
    boolean changed = false;
    for (Layer layer : command.getLayers()) {
      changed |= register(layer);
    }
    if (changed) {
      decision.commitVersion(dataset.id());
    }
  }

  private void checkRequest() {
    if (command.getTarget().getName() != null && dataset.kind() != EntryKind.DATASET) {
      throw CatalogException.invalid(
          "'%s' is kept for another dataset. Use Rerun's calls for blueprints and assets.",
          dataset.name());
    }
    var seen = new HashMap<List<String>, Layer>();
    for (Layer layer : command.getLayers()) {
      Names.checkSegment(layer.getSegment());
      Names.checkLayer(layer.getName());
      Layer other = seen.put(List.of(layer.getSegment(), layer.getName()), layer);
      if (other != null) {
        throw CatalogException.invalid(
            "There are duplicate segment layers in request. Both %s and %s have segment id: %s,"
                + " layer name: %s. Give one of them another segment id or layer.",
            other.getFile().getPath(),
            layer.getFile().getPath(),
            layer.getSegment(),
            layer.getName());
      }
    }
  }

  private boolean register(Layer layer) {
    Map<String, LayerState> siblings = state.layers(dataset.id(), layer.getSegment());
    LayerState outgoing = siblings.get(layer.getName());
    if (outgoing != null && command.getOnDuplicate() == OnDuplicate.skip) {
      return decline(layer, null);
    }
    if (outgoing != null && command.getOnDuplicate() == OnDuplicate.error) {
      return decline(
          layer,
          failure(ErrorCode.ALREADY_EXISTS, layer, "it already exists. Choose skip or replace"));
    }
    Optional<Failure> misfit =
        overLimit(layer, siblings)
            .map(reason -> failure(ErrorCode.INVALID, layer, reason))
            .or(() -> conflict(layer, outgoing));
    if (misfit.isPresent()) {
      return decline(layer, misfit.get());
    }

    long version = decision.nextVersion(dataset.id());
    if (outgoing != null) {
      decision.emit(
          new LayerUnregistered(
              dataset.id(), version, outgoing.getId(), layer.getSegment(), layer.getName()));
    }
    define(layer.getSchemaId());
    decision.emit(new LayerRegistered(dataset.id(), version, layer));
    return true;
  }

  private Optional<String> overLimit(Layer layer, Map<String, LayerState> siblings) {
    if (siblings.size() >= MAX_LAYERS_PER_SEGMENT && !siblings.containsKey(layer.getName())) {
      return Optional.of("a segment holds %,d layers at most".formatted(MAX_LAYERS_PER_SEGMENT));
    }
    return switch (dataset.kind()) {
      case DATASET, TABLE -> Optional.empty();
      case BLUEPRINTS -> overSize(layer, siblings, MAX_BLUEPRINT_MIB);
      case ASSETS -> {
        if (columnsOf(layer.getSchemaId()).stream().map(Columns::field).anyMatch(Sorbet::isIndex)) {
          yield Optional.of("asset datasets only accept static chunks, and it has temporal data");
        }
        if (siblings.isEmpty() && state.get(Key.totals(dataset.id())).getSegments() >= MAX_ASSETS) {
          yield Optional.of("the dataset has reached the limit of %d assets".formatted(MAX_ASSETS));
        }
        yield overSize(layer, siblings, MAX_ASSET_MIB);
      }
    };
  }

  private static Optional<String> overSize(Layer layer, Map<String, LayerState> siblings, int mib) {
    long bytes =
        layer.getSizeBytes()
            + siblings.entrySet().stream()
                .filter(sibling -> !sibling.getKey().equals(layer.getName()))
                .mapToLong(sibling -> sibling.getValue().getSizeBytes())
                .sum();
    return bytes > (long) mib << 20
        ? Optional.of("its %,d bytes exceed the size limit of %d MiB".formatted(bytes, mib))
        : Optional.empty();
  }

  private Optional<Failure> conflict(Layer layer, @Nullable LayerState outgoing) {
    var known = new DatasetColumns(state, dataset.id());
    if (known.has(layer.getSchemaId())) {
      return Optional.empty();
    }
    return known
        .conflict(columnsOf(layer.getSchemaId()), outgoing)
        .map(cause -> failure(ErrorCode.CONFLICT, layer, "a schema incompatibility - " + cause));
  }

  private void define(SchemaId schema) {
    if (state.find(Key.schema(schema)).isEmpty()) {
      columnsOf(schema).stream()
          .filter(column -> state.find(Key.column(column.getId())).isEmpty())
          .forEach(decision::emit);
      decision.emit(requireNonNull(schemas.get(schema)));
    }
  }

  private List<ColumnDefined> columnsOf(SchemaId schema) {
    return requireNonNull(schemas.get(schema)).getColumns().stream()
        .map(column -> requireNonNull(columns.get(column)))
        .toList();
  }

  private boolean decline(Layer layer, @Nullable Failure error) {
    decision.emit(
        new SourceDeclined(
            new SourceResult(layer.getSegment(), layer.getName(), layer.getFile(), false, error)));
    return false;
  }

  private static Failure failure(ErrorCode code, Layer layer, String reason) {
    return CatalogException.of(
            code,
            "%s was not registered as layer '%s' of segment '%s': %s.",
            layer.getFile().getPath(),
            layer.getName(),
            layer.getSegment(),
            reason)
        .failure();
  }
}
