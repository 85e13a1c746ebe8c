package io.sediment.query.sql;

import io.sediment.dataframes.Frame;
import io.sediment.dataframes.FrameQuery;
import io.sediment.dataframes.IndexValues;
import io.sediment.platform.error.CatalogException;
import io.sediment.platform.model.EntryId;
import io.sediment.query.catalog.Entries;
import io.sediment.query.catalog.Entry;
import io.sediment.query.dataframe.Dataframes;
import io.sediment.query.table.TableReads;
import io.sediment.rows.Suggestions;
import io.sediment.schemas.log.EntryKind;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.sql.Arguments;
import io.sediment.sql.Source;
import io.sediment.sql.Sources;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The catalog as one query sees it: each entry as it was when the query first named it. */
final class CatalogSources implements Sources {
  private static final String DATASET = "dataset";
  private static final String VERSION = "version";
  private static final String INDEX = "index";

  /** A guess, for the order of joins. */
  private static final long BYTES_A_ROW = 16;

  private final Entries entries;
  private final TableReads tables;
  private final Dataframes frames;
  private final Map<String, Entry> byName = new HashMap<>();
  private final Map<EntryId, Entry> byId = new HashMap<>();

  CatalogSources(Entries entries, TableReads tables, Dataframes frames) {
    this.entries = entries;
    this.tables = tables;
    this.frames = frames;
  }

  @Override
  public Source table(String name, Arguments at) {
    Entry table = entry(name, "table", CatalogSources::isTable);
    if (!isTable(table)) {
      throw CatalogException.invalid(
          "'%1$s' is a dataset. Read it with segments('%1$s'), layers, dataframe or logged.",
          table.name());
    }
    Optional<Long> version =
        at.timestamp().map(time -> tables.versionAt(table, time)).or(() -> at.number(VERSION));
    if (version.isEmpty() && (at.mentions(VERSION) || at.mentions("timestamp"))) {
      throw CatalogException.invalid(
          "The AT clause of '%s' is NULL. Give a value, or leave the clause out.", name);
    }
    return new TableSource(tables.open(table, version.orElse(null)));
  }

  @Override
  public Set<String> functions() {
    return Set.of("dataframe", "layers", "logged", "segments");
  }

  @Override
  public Source call(String function, Arguments arguments) {
    return switch (function) {
      case "segments" -> segments(arguments.declared(DATASET, VERSION));
      case "layers" -> layers(arguments.declared(DATASET, VERSION));
      case "logged" -> logged(arguments.declared(DATASET, "entity", VERSION));
      case "dataframe" ->
          dataframe(
              arguments.declared(
                  DATASET,
                  INDEX,
                  "contents",
                  "segments",
                  "index_values",
                  "fill_latest_at",
                  VERSION));
      default -> throw new IllegalArgumentException(function);
    };
  }

  private Source segments(Arguments given) {
    Entry dataset = dataset(given);
    return new FrameSource(
        frames.segments(dataset, version(given)), dataset.totals().getSegments());
  }

  private Source layers(Arguments given) {
    Entry dataset = dataset(given);
    return new FrameSource(frames.layers(dataset, version(given)), dataset.totals().getLayers());
  }

  private Source logged(Arguments given) {
    Entry dataset = dataset(given);
    return data(dataset, frames.logged(dataset, version(given), given.requiredText("entity")));
  }

  private Source dataframe(Arguments given) {
    Entry dataset = dataset(given);
    if (!given.mentions(INDEX)) {
      throw CatalogException.invalid(
          "dataframe() needs index => 'a timeline', or index => NULL for the static data.");
    }
    FrameQuery query =
        new FrameQuery(
            given.text(INDEX).orElse(null),
            given.texts("contents").orElse(null),
            given.texts("segments").orElse(null),
            Long.MIN_VALUE,
            Long.MAX_VALUE,
            given.numbers("index_values").map(IndexValues::of).orElse(null),
            given.flag("fill_latest_at"));
    return data(dataset, frames.dataframe(dataset, version(given), query));
  }

  private static Source data(Entry dataset, Frame frame) {
    return new FrameSource(frame, dataset.totals().getSizeBytes() / BYTES_A_ROW);
  }

  private static @Nullable Long version(Arguments given) {
    return given.number(VERSION).orElse(null);
  }

  private Entry dataset(Arguments given) {
    Entry dataset = entry(given.requiredText(DATASET), DATASET, entry -> !isTable(entry));
    if (isTable(dataset)) {
      throw CatalogException.invalid(
          "'%1$s' is a table. Read it with FROM \"%1$s\".", dataset.name());
    }
    return dataset;
  }

  private Entry entry(String name, String noun, Predicate<Entry> ofThatKind) {
    return byName.computeIfAbsent(
        name,
        unused -> {
          Entry found = entries.findByNameOrId(name).orElseGet(() -> alike(name, noun, ofThatKind));
          return byId.computeIfAbsent(
              found.id(), id -> isTable(found) ? tables.current(found) : found);
        });
  }

  /** SQL ignores the case of names and the catalog does not, so only a lone match will do. */
  private Entry alike(String name, String noun, Predicate<Entry> ofThatKind) {
    List<Entry> known = entries.all().stream().filter(ofThatKind).toList();
    List<Entry> alike = known.stream().filter(each -> each.name().equalsIgnoreCase(name)).toList();
    if (alike.size() == 1) {
      return alike.get(0);
    }
    List<String> visible =
        known.stream().map(Entry::name).filter(each -> !each.startsWith("__")).toList();
    throw CatalogException.of(
        ErrorCode.NOT_FOUND,
        "The catalog has no %s '%s'.%s",
        noun,
        name,
        Suggestions.nearest(name, visible));
  }

  private static boolean isTable(Entry entry) {
    return entry.kind() == EntryKind.TABLE;
  }
}
