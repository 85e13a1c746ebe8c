package io.sediment.registry.catalog;

import io.sediment.platform.error.CatalogException;
import io.sediment.platform.model.EntriesTable;
import io.sediment.platform.model.EntryId;
import io.sediment.schemas.log.ApplyPolicy;
import io.sediment.schemas.log.CreateDataset;
import io.sediment.schemas.log.DeleteEntry;
import io.sediment.schemas.log.EntryCreated;
import io.sediment.schemas.log.EntryDeleted;
import io.sediment.schemas.log.EntryKind;
import io.sediment.schemas.log.EntryRenamed;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.IndexingPolicy;
import io.sediment.schemas.log.LinkDatasets;
import io.sediment.schemas.log.Pointer;
import io.sediment.schemas.log.RenameEntry;
import io.sediment.schemas.log.Settings;
import io.sediment.schemas.log.SettingsChanged;
import io.sediment.schemas.log.Target;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides the life of entries: their creation, names, settings and deletion. */
final class EntryDecider {
  private static final IndexingPolicy INDEX_ALL = new IndexingPolicy(null, null);

  private final Decision decision;
  private final Catalog state;

  EntryDecider(Decision decision) {
    this.decision = decision;
    this.state = decision.state();
  }

  Dataset require(String id) {
    Dataset dataset =
        find(id)
            .orElseThrow(
                () -> CatalogException.of(ErrorCode.NOT_FOUND, "Entry %s was not found.", id));
    decision.concerns(id);
    return dataset;
  }

  Dataset resolve(Target target) {
    if (target.getName() == null) {
      return require(target.getId());
    }
    Optional<Pointer> named = state.find(Key.name(target.getName()));
    if (named.isPresent()) {
      return require(named.get().getEntry());
    }
    if (target.getId() == null) {
      throw CatalogException.of(
          ErrorCode.NOT_FOUND, "Dataset '%s' was not found.", target.getName());
    }
    create(new CreateDataset(target.getId(), target.getName(), INDEX_ALL));
    return require(target.getId());
  }

  void create(CreateDataset command) {
    String id = command.getEntry();
    String blueprints = ownedId(id, EntryKind.BLUEPRINTS);
    String assets = ownedId(id, EntryKind.ASSETS);
    var settings = new Settings(blueprints, assets, null, null, command.getPolicy());
    add(new EntryCreated(id, command.getName(), EntryKind.DATASET, null, settings));
    addOwned(blueprints, id, EntryKind.BLUEPRINTS);
    addOwned(assets, id, EntryKind.ASSETS);
    decision.concerns(id);
  }

  void rename(RenameEntry command) {
    if (!require(command.getEntry()).name().equals(command.getName())) {
      checkFree(command.getName());
      decision.emit(new EntryRenamed(command.getEntry(), command.getName()));
    }
  }

  void delete(DeleteEntry command) {
    Dataset dataset = require(command.getEntry());
    Settings settings = dataset.entry().getSettings();
    decision.emit(new EntryDeleted(dataset.id()));
    // A link may have been cleared, or may lead to a dataset that another one owns.
    Stream.of(
            ownedId(dataset.id(), EntryKind.BLUEPRINTS),
            ownedId(dataset.id(), EntryKind.ASSETS),
            settings.getAssets(),
            state
                .find(Key.name(ownedName(dataset.id(), EntryKind.ASSETS)))
                .map(Pointer::getEntry)
                .orElse(null))
        .distinct()
        .flatMap(id -> find(id).stream())
        .filter(owned -> dataset.id().equals(owned.entry().getOwner()))
        .forEach(owned -> decision.emit(new EntryDeleted(owned.id())));
  }

  void link(LinkDatasets command) {
    Dataset dataset = require(command.getEntry());
    Settings wanted = command.getSettings();
    if (wanted.getBlueprints() != null) {
      checkLink(wanted.getBlueprints(), EntryKind.BLUEPRINTS);
    } else if (wanted.getDefaultBlueprint() != null || wanted.getDefaultTableBlueprint() != null) {
      throw CatalogException.invalid("A default blueprint requires a blueprint dataset.");
    }
    change(
        dataset,
        Settings.newBuilder(wanted)
            .setAssets(assetsAfterLinking(dataset, wanted.getAssets()))
            .setPolicy(dataset.entry().getSettings().getPolicy()));
  }

  void applyPolicy(ApplyPolicy command) {
    Dataset dataset = require(command.getEntry());
    if (dataset.kind() != EntryKind.DATASET) {
      throw CatalogException.invalid(
          "'%s' holds no recordings, so it has no indexing policy.", dataset.name());
    }
    change(
        dataset, Settings.newBuilder(dataset.entry().getSettings()).setPolicy(command.getPolicy()));
  }

  /** Older clients know nothing of assets, so leaving the link out keeps it, or mends it. */
  private @Nullable String assetsAfterLinking(Dataset dataset, @Nullable String wanted) {
    String current = dataset.entry().getSettings().getAssets();
    if (wanted != null && !wanted.equals(current)) {
      checkLink(wanted, EntryKind.ASSETS);
      return wanted;
    }
    if (current == null || find(current).isPresent()) {
      return current;
    }
    String original = ownedId(dataset.id(), EntryKind.ASSETS);
    if (find(original).isPresent()) {
      return original;
    }
    String fresh = EntryId.parse(dataset.id()).derive(decision.request()).toString();
    addOwned(fresh, dataset.id(), EntryKind.ASSETS);
    return fresh;
  }

  private void change(Dataset dataset, Settings.Builder builder) {
    Settings settings = builder.build();
    if (!settings.equals(dataset.entry().getSettings())) {
      decision.emit(new SettingsChanged(dataset.id(), settings));
    }
  }

  private void checkLink(String id, EntryKind kind) {
    String role = kind == EntryKind.BLUEPRINTS ? "blueprint" : "asset";
    // Rerun's own tests look for these words.
    Dataset linked =
        find(id)
            .orElseThrow(
                () ->
                    CatalogException.invalid(
                        "The dataset %s dataset does not exist: %s.", role, id));
    if (linked.kind() != kind) {
      throw CatalogException.invalid("'%s' is no %s dataset.", linked.name(), role);
    }
  }

  private void addOwned(String id, String owner, EntryKind kind) {
    String name = ownedName(owner, kind);
    add(new EntryCreated(id, name, kind, owner, new Settings(null, null, null, null, INDEX_ALL)));
  }

  private void add(EntryCreated created) {
    checkFree(created.getName());
    // A deleted entry keeps its id, so that it can come back.
    if (state.find(Key.entry(created.getEntry())).isPresent()
        || created.getEntry().equals(EntriesTable.ID.toString())) {
      throw CatalogException.of(
          ErrorCode.ALREADY_EXISTS, "An entry with id %s already exists.", created.getEntry());
    }
    decision.emit(created);
  }

  private void checkFree(String name) {
    Names.checkEntry(name);
    if (name.equals(EntriesTable.NAME) || state.find(Key.name(name)).isPresent()) {
      throw CatalogException.of(
          ErrorCode.ALREADY_EXISTS, "An entry named '%s' already exists.", name);
    }
  }

  private Optional<Dataset> find(@Nullable String id) {
    return Optional.ofNullable(id)
        .flatMap(key -> state.find(Key.entry(key)).map(entry -> new Dataset(key, entry)))
        .filter(dataset -> !dataset.entry().getDeleted());
  }

  private static String ownedName(String owner, EntryKind kind) {
    return (kind == EntryKind.BLUEPRINTS ? "__bp_" : "__as_") + owner;
  }

  private static String ownedId(String owner, EntryKind kind) {
    return EntryId.parse(owner).derive(kind.name()).toString();
  }
}
