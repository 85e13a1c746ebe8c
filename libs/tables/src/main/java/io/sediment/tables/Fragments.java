package io.sediment.tables;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.lance.FragmentMetadata;
import org.lance.fragment.DataFile;
import org.lance.fragment.DeletionFile;

/** Lance's fragments, changed in one respect or grouped. */
final class Fragments {
  /** In a data file's list of fields, one whose values another file has replaced. */
  private static final int REPLACED = -2;

  private Fragments() {}

  static FragmentMetadata copy(
      FragmentMetadata fragment, int id, List<DataFile> files, @Nullable DeletionFile deleted) {
    return new FragmentMetadata(
        id,
        files,
        fragment.getPhysicalRows(),
        deleted,
        fragment.getRowIdMeta(),
        fragment.getCreatedAtVersionMeta(),
        fragment.getLastUpdatedAtVersionMeta());
  }

  /** Cuts the list into runs whose weights add up to 1 at most, or that have one fragment. */
  static List<List<FragmentMetadata>> bins(
      List<FragmentMetadata> fragments, ToDoubleFunction<FragmentMetadata> weight) {
    var bins = new ArrayList<List<FragmentMetadata>>();
    double room = -1;
    for (FragmentMetadata fragment : fragments) {
      if (weight.applyAsDouble(fragment) > room) {
        bins.add(new ArrayList<>());
        room = 1;
      }
      bins.get(bins.size() - 1).add(fragment);
      room -= weight.applyAsDouble(fragment);
    }
    return bins;
  }

  /** Adds a file, whose fields the other files then no longer hold. */
  static FragmentMetadata with(FragmentMetadata fragment, DataFile added, Set<Integer> fields) {
    var files = new ArrayList<DataFile>();
    for (DataFile file : fragment.getFiles()) {
      files.add(
          new DataFile(
              file.getPath(),
              IntStream.of(file.getFields())
                  .map(id -> fields.contains(id) ? REPLACED : id)
                  .toArray(),
              file.getColumnIndices(),
              file.getFileMajorVersion(),
              file.getFileMinorVersion(),
              file.getFileSizeBytes(),
              file.getBaseId().orElse(null)));
    }
    files.add(added);
    return copy(fragment, fragment.getId(), files, fragment.getDeletionFile());
  }
}
