package io.sediment.tables;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.google.common.base.CaseFormat;
import com.google.common.primitives.Ints;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.lance.FragmentMetadata;
import org.lance.fragment.DataFile;

/** What a ticket asks of the table's writer. Some have rows, which follow them in the ticket. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "change")
@JsonSubTypes({
  @JsonSubTypes.Type(Change.WriteRows.class),
  @JsonSubTypes.Type(Change.WriteFiles.class),
  @JsonSubTypes.Type(Change.DeleteWhere.class),
  @JsonSubTypes.Type(Change.AddColumns.class),
  @JsonSubTypes.Type(Change.FillColumns.class),
  @JsonSubTypes.Type(Change.RenameColumn.class),
  @JsonSubTypes.Type(Change.DropColumn.class),
  @JsonSubTypes.Type(Change.SetIndex.class),
  @JsonSubTypes.Type(Change.Compact.class),
  @JsonSubTypes.Type(Change.ExtendIndex.class),
  @JsonSubTypes.Type(Change.Refresh.class)
})
public sealed interface Change {
  /** How the log names it. */
  default String action() {
    return getClass().getSimpleName();
  }

  record WriteRows(WriteMode mode) implements Change {
    @Override
    public String action() {
      return CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, mode + "_ROWS");
    }
  }

  /** A large write, whose rows are in the table's folder already. */
  record WriteFiles(WriteMode mode, String fingerprint, List<StagedFile> files) implements Change {
    @Override
    public String action() {
      return new WriteRows(mode).action();
    }
  }

  record DeleteWhere(String predicate) implements Change {}

  /** Its rows have the new columns and, unless there are none, the key. */
  record AddColumns() implements Change {}

  /** Its rows have the key and columns that exist. */
  record FillColumns() implements Change {}

  record RenameColumn(String column, String name) implements Change {}

  record DropColumn(String column) implements Change {}

  /** With no kind, it drops the index. */
  record SetIndex(String column, @Nullable IndexKind kind) implements Change {}

  /** The file holds the rows that were live in these neighbouring fragments, in their order. */
  record Compact(String fingerprint, List<FragmentRead> sources, StagedFile file)
      implements Change {}

  /** A new segment of an index, which takes the place of some older ones. */
  record ExtendIndex(
      String fingerprint,
      String name,
      UUID segment,
      int field,
      int formatVersion,
      ByteBuffer details,
      long readVersion,
      List<FragmentRead> sources,
      List<UUID> replaced)
      implements Change {}

  /** Asks for nothing but a report of what other programs have committed. */
  record Refresh() implements Change {}

  /** A data file that no version refers to yet. */
  record StagedFile(
      String path,
      List<Integer> fields,
      List<Integer> columnIndices,
      int majorVersion,
      int minorVersion,
      long sizeBytes,
      long rows) {
    static StagedFile of(FragmentMetadata fragment) {
      DataFile file = fragment.getFiles().get(0);
      return new StagedFile(
          file.getPath(),
          Ints.asList(file.getFields()),
          Ints.asList(file.getColumnIndices()),
          file.getFileMajorVersion(),
          file.getFileMinorVersion(),
          file.getFileSizeBytes(),
          fragment.getPhysicalRows());
    }

    /** Given the id 0, Lance assigns the next one. */
    FragmentMetadata asFragment(int id) {
      var file =
          new DataFile(
              path,
              Ints.toArray(fields),
              Ints.toArray(columnIndices),
              majorVersion,
              minorVersion,
              sizeBytes,
              null);
      return new FragmentMetadata(id, List.of(file), rows, null, null);
    }
  }

  /** A fragment as upkeep read it, for the writer to see what has become of it since. */
  record FragmentRead(int id, List<String> paths, int physicalRows, ByteBuffer deleted) {
    static FragmentRead of(Layout layout, FragmentMetadata fragment) {
      return new FragmentRead(
          fragment.getId(),
          Layout.paths(fragment),
          (int) fragment.getPhysicalRows(),
          ByteBuffer.wrap(Deletions.serialize(layout.deleted(fragment))));
    }

    /** Empty if all its rows have been deleted. Refuses one that now holds other data. */
    Optional<FragmentMetadata> in(Layout layout) {
      Optional<FragmentMetadata> now = layout.fragment(id);
      if (now.isPresent() && !Layout.paths(now.get()).equals(paths)) {
        throw Edit.overtaken();
      }
      return now;
    }
  }
}
