package io.sediment.registry.catalog;

import io.sediment.platform.error.CatalogException;
import io.sediment.platform.model.EntriesTable;
import io.sediment.platform.model.EntryId;
import io.sediment.schemas.log.ApplyPolicy;
import io.sediment.schemas.log.CreateDataset;
import io.sediment.schemas.log.CreateTable;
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
import io.sediment.schemas.log.TablePlaced;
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

  Entry requireDataset(String id) {
    Entry entry = require(id);
    if (entry.kind() == EntryKind.TABLE) {
      throw CatalogException.of(
          ErrorCode.NOT_FOUND, "'%s' is a table, not a dataset.", entry.name());
    }
    return entry;
  }

  Entry resolve(Target target) {
    if (target.getName() == null) {
      return requireDataset(target.getId());
    }
    Optional<Pointer> named = state.find(Key.name(target.getName()));
    if (named.isPresent()) {
      return requireDataset(named.get().getEntry());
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

  void create(CreateTable command) {
    String id = command.getCommit().getEntry();
    String blueprints = ownedId(id, EntryKind.BLUEPRINTS);
    var settings = new Settings(blueprints, null, null, null, INDEX_ALL);
    add(new EntryCreated(id, command.getName(), EntryKind.TABLE, null, settings));
    addOwned(blueprints, id, EntryKind.BLUEPRINTS);
    decision.emit(new TablePlaced(id, command.getUrl()));
    decision.emit(command.getCommit());
    decision.countWritten(command.getUrl() == null ? command.getCommit().getRows() : 0);
    decision.concerns(id);
  }

  void rename(RenameEntry command) {
    if (!require(command.getEntry()).name().equals(command.getName())) {
      checkFree(command.getName());
      decision.emit(new EntryRenamed(command.getEntry(), command.getName()));
    }
  }

  void delete(DeleteEntry command) {
    Entry entry = require(command.getEntry());
    Settings settings = entry.state().getSettings();
    decision.emit(new EntryDeleted(entry.id()));
    // A link may have been cleared, or may lead to a dataset that another entry owns.
    Stream.of(
            ownedId(entry.id(), EntryKind.BLUEPRINTS),
            ownedId(entry.id(), EntryKind.ASSETS),
            settings.getBlueprints(),
            settings.getAssets(),
            idOfNamed(ownedName(entry.id(), EntryKind.BLUEPRINTS)),
            idOfNamed(ownedName(entry.id(), EntryKind.ASSETS)))
        .distinct()
        .flatMap(id -> find(id).stream())
        .filter(owned -> entry.id().equals(owned.state().getOwner()))
        .forEach(owned -> decision.emit(new EntryDeleted(owned.id())));
  }

  void link(LinkDatasets command) {
    Entry entry = require(command.getEntry());
    Settings current = entry.state().getSettings();
    Settings wanted = command.getSettings();
    Settings.Builder next = Settings.newBuilder(wanted).setPolicy(current.getPolicy());
    if (entry.kind() == EntryKind.TABLE) {
      next.setBlueprints(
          lastingLink(
              entry, EntryKind.BLUEPRINTS, current.getBlueprints(), wanted.getBlueprints()));
    } else {
      if (wanted.getBlueprints() != null) {
        checkLink(entry, wanted.getBlueprints(), EntryKind.BLUEPRINTS);
      } else if (wanted.getDefaultBlueprint() != null
          || wanted.getDefaultTableBlueprint() != null) {
        throw CatalogException.invalid("A default blueprint requires a blueprint dataset.");
      }
      next.setAssets(lastingLink(entry, EntryKind.ASSETS, current.getAssets(), wanted.getAssets()));
    }
    change(entry, next);
  }

  void applyPolicy(ApplyPolicy command) {
    Entry dataset = require(command.getEntry());
    if (dataset.kind() != EntryKind.DATASET) {
      throw CatalogException.invalid(
          "'%s' holds no recordings, so it has no indexing policy.", dataset.name());
    }
    change(
        dataset, Settings.newBuilder(dataset.state().getSettings()).setPolicy(command.getPolicy()));
  }

  /** A link that older clients know nothing of, so that leaving it out keeps it, or mends it. */
  private @Nullable String lastingLink(
      Entry owner, EntryKind kind, @Nullable String current, @Nullable String wanted) {
    // Clients send back the link that they know. For a table, Rerun's tests expect that checked
    // too.
    if (wanted != null && (!wanted.equals(current) || owner.kind() == EntryKind.TABLE)) {
      checkLink(owner, wanted, kind);
      return wanted;
    }
    if (current == null || find(current).isPresent()) {
      return current;
    }
    String original = ownedId(owner.id(), kind);
    if (find(original).isPresent()) {
      return original;
    }
    String fresh = EntryId.parse(owner.id()).derive(decision.request()).toString();
    addOwned(fresh, owner.id(), kind);
    return fresh;
  }

  private void change(Entry entry, Settings.Builder builder) {
    Settings settings = builder.build();
    if (!settings.equals(entry.state().getSettings())) {
      decision.emit(new SettingsChanged(entry.id(), settings));
    }
  }

  private void checkLink(Entry owner, String id, EntryKind kind) {
    String family = owner.kind() == EntryKind.TABLE ? "table" : "dataset";
    String role = kind == EntryKind.BLUEPRINTS ? "blueprint" : "asset";
    // Rerun's own tests look for these words.
    Entry linked =
        find(id)
            .orElseThrow(
                () ->
                    CatalogException.invalid(
                        "The %s %s dataset does not exist: %s.", family, role, id));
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

  private Entry require(String id) {
    Entry entry =
        find(id)
            .orElseThrow(
                () -> CatalogException.of(ErrorCode.NOT_FOUND, "Entry %s was not found.", id));
    decision.concerns(id);
    return entry;
  }

  private @Nullable String idOfNamed(String name) {
    return state.find(Key.name(name)).map(Pointer::getEntry).orElse(null);
  }

  private Optional<Entry> find(@Nullable String id) {
    return Optional.ofNullable(id)
        .flatMap(key -> state.find(Key.entry(key)).map(entry -> new Entry(key, entry)))
        .filter(entry -> !entry.state().getDeleted());
  }

  private static String ownedName(String owner, EntryKind kind) {
    return (kind == EntryKind.BLUEPRINTS ? "__bp_" : "__as_") + owner;
  }

  private static String ownedId(String owner, EntryKind kind) {
    return EntryId.parse(owner).derive(kind.name()).toString();
  }
}
