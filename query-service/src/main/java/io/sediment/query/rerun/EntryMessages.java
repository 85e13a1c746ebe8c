package io.sediment.query.rerun;

import com.google.protobuf.Empty;
import io.sediment.platform.model.EntryId;
import io.sediment.query.catalog.Entry;
import io.sediment.rrd.EntityPath;
import io.sediment.schemas.log.EntryKind;
import io.sediment.schemas.log.IndexingPolicy;
import io.sediment.schemas.log.Settings;
import io.sediment.schemas.rerun.DatasetHandle;
import io.sediment.schemas.rerun.DatasetInfo;
import io.sediment.schemas.rerun.DatasetKind;
import io.sediment.schemas.rerun.DatasetLinks;
import io.sediment.schemas.rerun.DatasetReply;
import io.sediment.schemas.rerun.EntryInfo;
import io.sediment.schemas.rerun.IndexingSelection;
import io.sediment.schemas.rerun.NameSelection;
import io.sediment.schemas.rerun.Policy;
import io.sediment.schemas.rerun.TableLinks;
import io.sediment.schemas.rerun.Texts;
import io.sediment.schemas.rerun.WireKind;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Entries and their settings, as Rerun's messages have them. */
final class EntryMessages {
  private EntryMessages() {}

  static EntryInfo info(Entry entry) {
    return EntryInfo.newBuilder()
        .setEntry(Wire.key(entry.id()))
        .setName(entry.name())
        .setKind(
            switch (entry.kind()) {
              case DATASET -> WireKind.KIND_DATASET;
              case BLUEPRINTS -> WireKind.KIND_BLUEPRINT_DATASET;
              case ASSETS -> WireKind.KIND_ASSET_DATASET;
              case TABLE -> WireKind.KIND_TABLE;
            })
        .setCreatedAt(Wire.timestamp(entry.createdAt()))
        .setUpdatedAt(Wire.timestamp(entry.updatedAt()))
        .build();
  }

  static DatasetReply dataset(Entry entry) {
    DatasetHandle.Builder handle =
        DatasetHandle.newBuilder()
            .setEntry(Wire.key(entry.id()))
            .setUrl("sediment:///" + entry.id())
            .setStoreKind(Wire.storeKind(entry.kind()))
            .setKind(
                switch (entry.kind()) {
                  case DATASET -> DatasetKind.DATASET_KIND_RECORDING;
                  case BLUEPRINTS -> DatasetKind.DATASET_KIND_BLUEPRINT;
                  case ASSETS -> DatasetKind.DATASET_KIND_ASSET;
                  case TABLE -> throw new IllegalArgumentException(entry.name() + " is a table.");
                });
    return DatasetReply.newBuilder()
        .setDataset(
            DatasetInfo.newBuilder().setInfo(info(entry)).setHandle(handle).setLinks(links(entry)))
        .build();
  }

  static Settings settings(DatasetLinks links) {
    return new Settings(
        links.hasBlueprints() ? Wire.id(links.getBlueprints()).toString() : null,
        links.hasAssets() ? Wire.id(links.getAssets()).toString() : null,
        links.hasDefaultBlueprint() ? links.getDefaultBlueprint().getValue() : null,
        links.hasDefaultTableBlueprint() ? links.getDefaultTableBlueprint().getValue() : null,
        policy(Policy.getDefaultInstance()));
  }

  static Settings settings(TableLinks links) {
    return new Settings(
        links.hasBlueprints() ? Wire.id(links.getBlueprints()).toString() : null,
        null,
        links.hasDefaultBlueprint() ? links.getDefaultBlueprint().getValue() : null,
        null,
        policy(Policy.getDefaultInstance()));
  }

  static TableLinks tableLinks(Entry entry) {
    DatasetLinks links = links(entry);
    TableLinks.Builder table = TableLinks.newBuilder().setBlueprints(links.getBlueprints());
    return (links.hasDefaultBlueprint()
            ? table.setDefaultBlueprint(links.getDefaultBlueprint())
            : table)
        .build();
  }

  static IndexingPolicy policy(Policy policy) {
    IndexingSelection indexing = policy.getIndexing();
    return new IndexingPolicy(
        names(indexing.getEntityPaths(), path -> EntityPath.parse(path).toString()),
        names(indexing.getTimelines(), UnaryOperator.identity()));
  }

  private static DatasetLinks links(Entry entry) {
    Settings settings = entry.settings();
    DatasetLinks.Builder links = DatasetLinks.newBuilder();
    Optional.ofNullable(settings.getBlueprints())
        .map(EntryId::parse)
        .map(Wire::key)
        .ifPresent(links::setBlueprints);
    Optional.ofNullable(settings.getAssets())
        .map(EntryId::parse)
        .map(Wire::key)
        .ifPresent(links::setAssets);
    Optional.ofNullable(settings.getDefaultBlueprint())
        .map(Wire::text)
        .ifPresent(links::setDefaultBlueprint);
    Optional.ofNullable(settings.getDefaultTableBlueprint())
        .map(Wire::text)
        .ifPresent(links::setDefaultTableBlueprint);
    if (entry.kind() == EntryKind.DATASET) {
      links
          .getPolicyBuilder()
          .getIndexingBuilder()
          .setEntityPaths(selection(settings.getPolicy().getEntityPaths()))
          .setTimelines(selection(settings.getPolicy().getTimelines()));
    }
    return links.build();
  }

  private static @Nullable List<String> names(
      NameSelection selection, UnaryOperator<String> canonical) {
    return selection.hasListed()
        ? selection.getListed().getValuesList().stream().map(canonical).distinct().toList()
        : null;
  }

  private static NameSelection selection(@Nullable List<String> names) {
    return names == null
        ? NameSelection.newBuilder().setAll(Empty.getDefaultInstance()).build()
        : NameSelection.newBuilder().setListed(Texts.newBuilder().addAllValues(names)).build();
  }
}
