package io.sediment.registry.projection;

import io.sediment.schemas.StoredValues;
import io.sediment.schemas.log.ColumnDefined;
import io.sediment.schemas.log.EntryCreated;
import io.sediment.schemas.log.EntryDeleted;
import io.sediment.schemas.log.EntryRenamed;
import io.sediment.schemas.log.Event;
import io.sediment.schemas.log.FileReference;
import io.sediment.schemas.log.Layer;
import io.sediment.schemas.log.LayerRegistered;
import io.sediment.schemas.log.LayerUnregistered;
import io.sediment.schemas.log.Outcome;
import io.sediment.schemas.log.PackPlacement;
import io.sediment.schemas.log.PacksMerged;
import io.sediment.schemas.log.PropertiesChanged;
import io.sediment.schemas.log.Report;
import io.sediment.schemas.log.RequestDecided;
import io.sediment.schemas.log.SchemaDefined;
import io.sediment.schemas.log.SettingsChanged;
import io.sediment.schemas.log.SourceDeclined;
import io.sediment.schemas.log.SourceResult;
import io.sediment.schemas.log.TableCommitted;
import io.sediment.schemas.log.TableMaintained;
import io.sediment.schemas.log.TablePlaced;
import io.sediment.schemas.log.Upkeep;
import io.sediment.schemas.log.UploadCompleted;
import io.sediment.schemas.log.UploadGranted;
import io.sediment.schemas.log.VersionCommitted;
import io.sediment.schemas.log.WatchStarted;
import io.sediment.schemas.log.WatchStopped;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns the events of whole requests into rows. */
final class RowChanges {
  private final Map<RowChange, List<@Nullable Object[]>> rows = new EnumMap<>(RowChange.class);
  private final Set<String> packs = new HashSet<>();

  /** Only the newest version of an entry is written, since each rewrite leaves a dead row. */
  private final Map<String, Event> versions = new LinkedHashMap<>();

  private List<SourceResult> sources = new ArrayList<>();
  private @Nullable Upkeep upkeep;

  void add(Event event) {
    Object change = event.getChange();
    long sequence = event.getSequence();
    long time = event.getOrigin().getEpochNanos();
    if (change instanceof LayerRegistered registered) {
      Layer layer = registered.getLayer();
      add(
          RowChange.ADD_LAYER,
          sequence,
          registered.getEntry(),
          registered.getVersion(),
          time,
          StoredValues.encode(layer));
      addPack(layer.getPacked().getPack(), layer.getPacked().getPackBytes());
      sources.add(
          new SourceResult(layer.getSegment(), layer.getName(), layer.getFile(), true, null));
    } else if (change instanceof LayerUnregistered removed) {
      add(RowChange.REMOVE_LAYER, removed.getVersion(), removed.getLayerId());
    } else if (change instanceof SourceDeclined declined) {
      sources.add(declined.getSource());
    } else if (change instanceof VersionCommitted committed) {
      versions.put(committed.getEntry(), event);
    } else if (change instanceof TableCommitted commit) {
      addTableCommit(commit, time);
    } else if (change instanceof TablePlaced placed) {
      add(RowChange.PLACE_TABLE, placed.getUrl(), placed.getEntry());
    } else if (change instanceof TableMaintained maintained) {
      upkeep = maintained.getUpkeep();
    } else if (change instanceof RequestDecided decided) {
      addReport(sequence, decided.getOutcome());
    } else if (change instanceof EntryCreated created) {
      byte[] settings = StoredValues.encode(created.getSettings());
      add(
          RowChange.CREATE_ENTRY,
          created.getEntry(),
          created.getName(),
          created.getKind().name(),
          settings,
          time,
          time,
          sequence);
    } else if (change instanceof EntryRenamed renamed) {
      add(RowChange.RENAME_ENTRY, renamed.getName(), time, renamed.getEntry());
    } else if (change instanceof EntryDeleted deleted) {
      add(RowChange.DELETE_ENTRY, sequence, deleted.getEntry());
    } else if (change instanceof SettingsChanged changed) {
      add(
          RowChange.CHANGE_SETTINGS,
          StoredValues.encode(changed.getSettings()),
          time,
          changed.getEntry());
    } else if (change instanceof ColumnDefined column) {
      add(RowChange.DEFINE_COLUMN, column.getId().bytes(), StoredValues.encode(column));
    } else if (change instanceof SchemaDefined schema) {
      add(RowChange.DEFINE_SCHEMA, schema.getId().bytes(), StoredValues.encode(schema));
    } else if (change instanceof PropertiesChanged changed) {
      byte[] object =
          changed.getProperties() == null ? null : StoredValues.encode(changed.getProperties());
      add(
          RowChange.CHANGE_PROPERTIES,
          changed.getEntry(),
          changed.getSegment(),
          changed.getVersion(),
          object);
    } else if (change instanceof UploadGranted granted) {
      add(RowChange.GRANT_UPLOAD, granted.getTokenHash(), StoredValues.encode(granted));
    } else if (change instanceof UploadCompleted completed) {
      FileReference file = completed.getFile();
      add(
          RowChange.COMPLETE_UPLOAD,
          file.getLocation(),
          file.getPath(),
          file.getSizeBytes(),
          completed.getSha256());
    } else if (change instanceof PacksMerged merged) {
      addPack(merged.getPack(), merged.getSizeBytes());
      for (PackPlacement placement : merged.getPlacements()) {
        add(RowChange.MOVE_PACK, merged.getPack(), placement.getOffset(), placement.getPack());
      }
    } else if (change instanceof WatchStarted started) {
      add(
          RowChange.SET_WATCH,
          started.getWatch(),
          started.getEntry(),
          StoredValues.encode(started));
    } else if (change instanceof WatchStopped stopped) {
      add(RowChange.SET_WATCH, stopped.getWatch(), null, null);
    } else {
      throw new IllegalStateException("No projection for " + change.getClass().getSimpleName());
    }
  }

  void write(Connection connection) throws SQLException {
    versions.values().forEach(this::addVersion);
    for (var change : rows.entrySet()) {
      try (PreparedStatement statement = connection.prepareStatement(change.getKey().sql)) {
        for (@Nullable Object[] row : change.getValue()) {
          for (int i = 0; i < row.length; i++) {
            statement.setObject(i + 1, row[i]);
          }
          statement.addBatch();
        }
        statement.executeBatch();
      }
    }
  }

  private void addVersion(Event event) {
    var next = (VersionCommitted) event.getChange();
    long time = event.getOrigin().getEpochNanos();
    add(
        RowChange.COMMIT_VERSION,
        next.getVersion(),
        next.getSegments(),
        next.getLayers(),
        next.getSizeBytes(),
        time,
        next.getEntry());
  }

  private void addTableCommit(TableCommitted commit, long time) {
    String entry = commit.getEntry();
    long version = commit.getVersion();
    long lanceVersion = commit.getLanceVersion();
    add(RowChange.ADD_TABLE_COMMIT, entry, version, lanceVersion, commit.getRows(), time);
    add(
        RowChange.ADVANCE_TABLE,
        version,
        lanceVersion,
        commit.getRows(),
        commit.getSizeBytes(),
        version,
        time,
        entry);
  }

  private void addPack(String key, long sizeBytes) {
    if (packs.add(key)) {
      add(RowChange.ADD_PACK, key, sizeBytes, key);
    }
  }

  private void addReport(long sequence, Outcome outcome) {
    boolean failed = outcome.getError() != null || outcome.getFailed() > 0;
    add(
        RowChange.ADD_REPORT,
        outcome.getRequest(),
        sequence,
        outcome.getRegistered(),
        failed,
        StoredValues.encode(new Report(outcome, sources, upkeep)));
    sources = new ArrayList<>();
    upkeep = null;
  }

  private void add(RowChange change, @Nullable Object... row) {
    rows.computeIfAbsent(change, key -> new ArrayList<>()).add(row);
  }
}
