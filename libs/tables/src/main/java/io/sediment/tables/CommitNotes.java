package io.sediment.tables;

import io.sediment.rows.DataException;
import io.sediment.schemas.StoredValues;
import io.sediment.schemas.log.CommitNote;
import io.sediment.schemas.log.ErrorCode;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.lance.Transaction;
import org.lance.operation.CreateIndex;
import org.lance.operation.ReserveFragments;
import org.lance.operation.Rewrite;
import org.lance.operation.UpdateConfig;

/** What the writer keeps in each Lance commit, from which a successor can report it. */
final class CommitNotes {
  private static final String TABLE = "sediment.table";
  private static final String VERSION = "sediment.version";
  private static final String NOTE = "sediment.note";

  private static final Set<Class<?>> UPKEEP =
      Set.of(Rewrite.class, ReserveFragments.class, CreateIndex.class, UpdateConfig.class);

  private CommitNotes() {}

  /** The version is there for people who open the table with other tools. */
  static Map<String, String> write(String entry, long version, CommitNote note) {
    String encoded = Base64.getEncoder().encodeToString(StoredValues.encode(note));
    return Map.of(TABLE, entry, VERSION, "" + version, NOTE, encoded);
  }

  /**
   * Another program's commit decides no request, and counts as content unless it plainly is not.
   */
  static CommitNote read(String entry, Snapshot commit) {
    Optional<Transaction> transaction;
    try {
      transaction = commit.folder().call(commit.dataset()::readTransaction);
    } catch (DataException unreadable) {
      // Lance's Java cannot represent every operation, but it can each one that we commit.
      if (unreadable.code() == ErrorCode.UNAVAILABLE || unreadable.code() == ErrorCode.FORBIDDEN) {
        throw unreadable;
      }
      transaction = Optional.empty();
    }
    Map<String, String> properties =
        transaction.flatMap(Transaction::transactionProperties).orElse(Map.of());
    if (entry.equals(properties.get(TABLE))) {
      return StoredValues.decode(
          CommitNote.class, Base64.getDecoder().decode(properties.get(NOTE)));
    }
    boolean upkeep =
        transaction.filter(each -> UPKEEP.contains(each.operation().getClass())).isPresent();
    return new CommitNote(!upkeep, List.of());
  }
}
