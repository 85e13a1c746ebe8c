package io.sediment.registry.catalog;

import static java.util.Objects.requireNonNull;

import io.sediment.schemas.log.ColumnDefined;
import io.sediment.schemas.log.Count;
import io.sediment.schemas.log.EntryCreated;
import io.sediment.schemas.log.EntryDeleted;
import io.sediment.schemas.log.EntryRenamed;
import io.sediment.schemas.log.EntryState;
import io.sediment.schemas.log.Event;
import io.sediment.schemas.log.Layer;
import io.sediment.schemas.log.LayerRegistered;
import io.sediment.schemas.log.LayerState;
import io.sediment.schemas.log.LayerUnregistered;
import io.sediment.schemas.log.PacksMerged;
import io.sediment.schemas.log.Pointer;
import io.sediment.schemas.log.PropertiesChanged;
import io.sediment.schemas.log.RequestDecided;
import io.sediment.schemas.log.SchemaDefined;
import io.sediment.schemas.log.SegmentState;
import io.sediment.schemas.log.SettingsChanged;
import io.sediment.schemas.log.SourceDeclined;
import io.sediment.schemas.log.TableCommitted;
import io.sediment.schemas.log.TableMaintained;
import io.sediment.schemas.log.TablePlaced;
import io.sediment.schemas.log.Totals;
import io.sediment.schemas.log.UploadCompleted;
import io.sediment.schemas.log.UploadGranted;
import io.sediment.schemas.log.VersionCommitted;
import io.sediment.schemas.log.WatchStarted;
import io.sediment.schemas.log.WatchStopped;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Moves the state forward by one event, in live work and in replay. It judges nothing. */
public final class Applier {
  private Applier() {}

  public static void apply(Catalog state, Event event) {
    if (event.getSequence() != state.sequence() + 1) {
      throw new IllegalStateException(
          "The log goes from event %d to event %d."
              .formatted(state.sequence(), event.getSequence()));
    }
    state.put(Key.SEQUENCE, new Count(event.getSequence()));

    Object change = event.getChange();
    if (change instanceof LayerRegistered registered) {
      Layer layer = registered.getLayer();
      var added = new LayerState(event.getSequence(), layer.getSchemaId(), layer.getSizeBytes());
      setLayer(state, registered.getEntry(), layer.getSegment(), layer.getName(), added);
    } else if (change instanceof LayerUnregistered removed) {
      setLayer(state, removed.getEntry(), removed.getSegment(), removed.getName(), null);
    } else if (change instanceof VersionCommitted next) {
      state.put(
          Key.totals(next.getEntry()),
          new Totals(next.getVersion(), next.getSegments(), next.getLayers(), next.getSizeBytes()));
    } else if (change instanceof TableCommitted commit) {
      state.put(Key.table(commit.getEntry()), commit);
      state.put(
          Key.totals(commit.getEntry()),
          new Totals(commit.getVersion(), 0L, 0L, commit.getSizeBytes()));
    } else if (change instanceof RequestDecided decided) {
      state.put(Key.outcome(event.getOrigin().getRequest()), decided.getOutcome());
    } else if (change instanceof EntryCreated created) {
      create(state, created);
    } else if (change instanceof EntryRenamed renamed) {
      update(state, renamed.getEntry(), entry -> entry.setName(renamed.getName()));
    } else if (change instanceof EntryDeleted deleted) {
      update(state, deleted.getEntry(), entry -> entry.setDeleted(true));
    } else if (change instanceof SettingsChanged changed) {
      update(state, changed.getEntry(), entry -> entry.setSettings(changed.getSettings()));
    } else if (change instanceof ColumnDefined column) {
      state.put(Key.column(column.getId()), column);
    } else if (change instanceof SchemaDefined schema) {
      state.put(Key.schema(schema.getId()), schema);
    } else if (change instanceof PropertiesChanged changed) {
      state.put(Key.properties(changed.getEntry(), changed.getSegment()), changed.getProperties());
    } else if (change instanceof WatchStarted started) {
      state.put(Key.watch(started.getWatch()), started);
    } else if (change instanceof WatchStopped stopped) {
      state.put(Key.watch(stopped.getWatch()), null);
    } else if (!decidesNothing(change)) {
      throw new IllegalStateException("No applier for " + change.getClass().getSimpleName());
    }
  }

  private static boolean decidesNothing(Object change) {
    return change instanceof SourceDeclined
        || change instanceof UploadGranted
        || change instanceof UploadCompleted
        || change instanceof PacksMerged
        || change instanceof TablePlaced
        || change instanceof TableMaintained;
  }

  private static void create(Catalog state, EntryCreated created) {
    state.put(
        Key.entry(created.getEntry()),
        new EntryState(
            created.getName(),
            created.getKind(),
            created.getOwner(),
            created.getSettings(),
            false));
    state.put(Key.name(created.getName()), new Pointer(created.getEntry()));
    state.put(Key.totals(created.getEntry()), new Totals(0L, 0L, 0L, 0L));
  }

  private static void update(Catalog state, String id, UnaryOperator<EntryState.Builder> edit) {
    EntryState before = state.get(Key.entry(id));
    EntryState after = edit.apply(EntryState.newBuilder(before)).build();
    state.put(Key.entry(id), after);
    state.put(Key.name(before.getName()), null);
    if (!after.getDeleted()) {
      state.put(Key.name(after.getName()), new Pointer(id));
    }
  }

  /** Adds a layer that is not there or, given null, removes one that is. */
  private static void setLayer(
      Catalog state, String entry, String segment, String name, @Nullable LayerState added) {
    var layers = new TreeMap<>(state.layers(entry, segment));
    int step = added == null ? -1 : 1;
    boolean wasEmpty = layers.isEmpty();
    LayerState layer = added == null ? requireNonNull(layers.remove(name)) : added;
    if (added != null) {
      layers.put(name, added);
    }
    state.put(Key.segment(entry, segment), layers.isEmpty() ? null : new SegmentState(layers));

    Totals totals = state.get(Key.totals(entry));
    state.put(
        Key.totals(entry),
        new Totals(
            totals.getVersion(),
            totals.getSegments() + (wasEmpty || layers.isEmpty() ? step : 0),
            totals.getLayers() + step,
            totals.getSizeBytes() + step * layer.getSizeBytes()));
    new DatasetColumns(state, entry).count(layer.getSchemaId(), step);
  }
}
