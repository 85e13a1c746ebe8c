package io.sediment.query.rerun;

import com.google.common.util.concurrent.Uninterruptibles;
import com.google.protobuf.Empty;
import io.sediment.catalog.Commits;
import io.sediment.platform.error.CatalogException;
import io.sediment.platform.model.EntriesTable;
import io.sediment.platform.model.EntryId;
import io.sediment.query.catalog.Entries;
import io.sediment.query.catalog.Entry;
import io.sediment.query.catalog.Writes;
import io.sediment.query.grpc.Call;
import io.sediment.query.grpc.RpcProvider;
import io.sediment.query.grpc.Rpcs;
import io.sediment.schemas.log.ApplyPolicy;
import io.sediment.schemas.log.CreateDataset;
import io.sediment.schemas.log.DeleteEntry;
import io.sediment.schemas.log.LinkDatasets;
import io.sediment.schemas.log.RenameEntry;
import io.sediment.schemas.rerun.ApplyPolicyRequest;
import io.sediment.schemas.rerun.CreateDatasetRequest;
import io.sediment.schemas.rerun.DatasetReply;
import io.sediment.schemas.rerun.EntriesReply;
import io.sediment.schemas.rerun.EntryFilter;
import io.sediment.schemas.rerun.EntryInfo;
import io.sediment.schemas.rerun.EntryKey;
import io.sediment.schemas.rerun.EntryNotice;
import io.sediment.schemas.rerun.EntryReference;
import io.sediment.schemas.rerun.FindEntriesRequest;
import io.sediment.schemas.rerun.UpdateDatasetRequest;
import io.sediment.schemas.rerun.UpdateEntryRequest;
import io.sediment.schemas.rerun.WireKind;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Calls that create, find, change, delete and follow entries. */
@Singleton
final class EntryCalls implements RpcProvider {
  /** How soon a watcher's thread notices that its client has left. */
  private static final Duration WATCH_TICK = Duration.ofSeconds(5);

  private final Entries entries;
  private final Subjects subjects;
  private final Writes writes;
  private final Commits commits;

  EntryCalls(Entries entries, Subjects subjects, Writes writes, Commits commits) {
    this.entries = entries;
    this.subjects = subjects;
    this.writes = writes;
    this.commits = commits;
  }

  @Override
  public void register(Rpcs rpcs) {
    rpcs.unary(
        "FindEntries", FindEntriesRequest.parser(), (call, request) -> find(request.getFilter()));
    rpcs.unary(
        "CreateDatasetEntry", CreateDatasetRequest.parser(), (call, request) -> create(request));
    rpcs.unary(
        "ReadDatasetEntry",
        Empty.parser(),
        (call, request) -> EntryMessages.dataset(subjects.entry(call)));
    rpcs.unary("UpdateDatasetEntry", UpdateDatasetRequest.parser(), this::link);
    rpcs.unary("ApplyDatasetPolicy", ApplyPolicyRequest.parser(), this::applyPolicy);
    rpcs.unary("UpdateEntry", UpdateEntryRequest.parser(), this::rename);
    rpcs.unary("DeleteEntry", EntryReference.parser(), this::delete);
    rpcs.stream("WatchEvents", Empty.parser(), (call, request) -> watch(call));
  }

  private EntriesReply find(EntryFilter filter) {
    Predicate<WireKind> kinds = kinds(filter);
    List<Entry> candidates;
    if (filter.hasEntry()) {
      candidates = entries.find(Wire.id(filter.getEntry())).stream().toList();
    } else {
      candidates =
          filter.hasName() ? entries.findNamed(filter.getName()).stream().toList() : entries.all();
    }
    List<EntryInfo> found =
        Stream.concat(candidates.stream().map(EntryMessages::info), Stream.of(EntriesListing.INFO))
            .filter(info -> !filter.hasEntry() || info.getEntry().equals(filter.getEntry()))
            .filter(info -> !filter.hasName() || info.getName().equals(filter.getName()))
            .filter(info -> kinds.test(info.getKind()))
            .toList();
    return EntriesReply.newBuilder().addAllEntries(found).build();
  }

  private static Predicate<WireKind> kinds(EntryFilter filter) {
    List<WireKind> listed =
        filter.getKindsCount() == 0 && filter.hasKind()
            ? List.of(filter.getKind())
            : filter.getKindsList();
    if (listed.contains(WireKind.KIND_UNSET)) {
      throw CatalogException.invalid("An entry kind in the filter is unspecified.");
    }
    // Clients that name no kind may be too old to know of assets.
    return listed.isEmpty() ? kind -> kind != WireKind.KIND_ASSET_DATASET : listed::contains;
  }

  private DatasetReply create(CreateDatasetRequest request) {
    EntryId id = request.hasEntry() ? Wire.id(request.getEntry()) : EntryId.random();
    writes.command(
        new CreateDataset(
            id.toString(), request.getName(), EntryMessages.policy(request.getPolicy())));
    return EntryMessages.dataset(entries.get(id));
  }

  private DatasetReply link(Call call, UpdateDatasetRequest request) {
    EntryId id = entries.get(Subjects.id(call, request.getEntry())).requireDataset().id();
    if (!request.hasLinks()) {
      throw CatalogException.invalid("The request has no dataset details.");
    }
    writes.command(new LinkDatasets(id.toString(), EntryMessages.settings(request.getLinks())));
    return EntryMessages.dataset(entries.get(id));
  }

  private DatasetReply applyPolicy(Call call, ApplyPolicyRequest request) {
    EntryId id = subjects.entry(call).id();
    if (request.getPolicy().hasIndexing()) {
      writes.command(new ApplyPolicy(id.toString(), EntryMessages.policy(request.getPolicy())));
    }
    return EntryMessages.dataset(entries.get(id));
  }

  private EntriesReply rename(Call call, UpdateEntryRequest request) {
    EntryId id = changeable(call, request.getEntry());
    if (request.getUpdate().hasName()) {
      writes.command(new RenameEntry(id.toString(), request.getUpdate().getName()));
    }
    return EntriesReply.newBuilder().addEntries(EntryMessages.info(entries.get(id))).build();
  }

  private Empty delete(Call call, EntryReference request) {
    writes.command(new DeleteEntry(changeable(call, request.getEntry()).toString()));
    return Empty.getDefaultInstance();
  }

  private static EntryId changeable(Call call, EntryKey inBody) {
    EntryId id = Subjects.id(call, inBody);
    if (id.equals(EntriesTable.ID)) {
      throw CatalogException.invalid("The table %s belongs to the server.", EntriesTable.NAME);
    }
    return id;
  }

  private void watch(Call call) {
    long seen = entries.sequence();
    call.flush();
    while (!call.isAbandoned()) {
      CountDownLatch commit = commits.next();
      for (Entries.Change change : entries.changesAfter(seen)) {
        EntryReference.Builder entry =
            EntryReference.newBuilder().setEntry(Wire.key(change.entry()));
        EntryNotice.Builder notice = EntryNotice.newBuilder();
        call.send((change.deleted() ? notice.setDeleted(entry) : notice.setCreated(entry)).build());
        call.flush();
        seen = change.sequence();
      }
      while (!call.isAbandoned() && !Uninterruptibles.awaitUninterruptibly(commit, WATCH_TICK)) {
        // Nothing was committed, so there is nothing to ask.
      }
    }
  }
}
