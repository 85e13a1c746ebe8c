package io.sediment.query.dataset;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import io.sediment.datasets.Spans;
import io.sediment.platform.concurrent.Threads;
import io.sediment.platform.database.Database;
import io.sediment.platform.storage.Storage;
import io.sediment.schemas.log.PackEntry;
import io.sediment.schemas.log.Span;
import jakarta.inject.Singleton;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Reads one part of many layers from their packs, in as few reads as it can. */
@Singleton
final class PackReader {
  /** The object that holds a pack now, and where in it. */
  private record Place(String object, long objectBytes, long offset) {}

  private record Wanted(long layer, Place place, Span span) {}

  private final Database database;
  private final Storage storage;

  PackReader(Database database, Storage storage) {
    this.database = database;
    this.storage = storage;
  }

  /** Returns the messages by layer id. */
  <T> Map<Long, T> read(
      List<StoredLayer> layers, Function<PackEntry, Span> part, Parser<T> parser) {
    Map<String, Place> places = placesOf(layers);
    var byObject = new HashMap<String, List<Wanted>>();
    for (StoredLayer layer : layers) {
      PackEntry entry = layer.layer().getPacked();
      Place place = requireNonNull(places.get(entry.getPack()));
      Span span = part.apply(entry);
      var moved = new Span(place.offset() + span.getOffset(), span.getLength(), span.getCrc32c());
      byObject
          .computeIfAbsent(place.object(), key -> new ArrayList<>())
          .add(new Wanted(layer.id(), place, moved));
    }
    List<List<Wanted>> runs =
        byObject.values().stream()
            .flatMap(wanted -> Spans.runs(wanted, Wanted::span).stream())
            .toList();
    var messages = new HashMap<Long, T>();
    Threads.map(runs, storage.parallelism(), run -> read(run, parser)).forEach(messages::putAll);
    return messages;
  }

  private <T> Map<Long, T> read(List<Wanted> run, Parser<T> parser) {
    Place place = run.get(0).place();
    List<ByteBuffer> contents =
        Spans.read(
            storage.store(),
            storage.own(place.object()),
            place.objectBytes(),
            Lists.transform(run, Wanted::span));
    var messages = new HashMap<Long, T>();
    try {
      for (int i = 0; i < run.size(); i++) {
        messages.put(run.get(i).layer(), parser.parseFrom(contents.get(i)));
      }
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalStateException(
          place.object() + " passed its checksums, yet is malformed", e);
    }
    return messages;
  }

  private Map<String, Place> placesOf(List<StoredLayer> layers) {
    Object packs =
        layers.stream()
            .map(layer -> layer.layer().getPacked().getPack())
            .distinct()
            .toArray(String[]::new);
    return database
        .list(
            """
            SELECT pack.key, object.key, object.size_bytes, pack.stored_at
            FROM packs pack JOIN packs object ON object.key = pack.stored_in
            WHERE pack.key = ANY (?)""",
            row ->
                Map.entry(
                    row.getString(1), new Place(row.getString(2), row.getLong(3), row.getLong(4))),
            packs)
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }
}
