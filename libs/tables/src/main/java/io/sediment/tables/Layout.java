package io.sediment.tables;

import static java.util.Objects.requireNonNullElse;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.lance.FragmentMetadata;
import org.lance.fragment.DataFile;
import org.lance.fragment.DeletionFile;
import org.roaringbitmap.RoaringBitmap;

/**
 * Where the rows of one version are. A row's address is its fragment's id and its offset there; its
 * position counts only the live rows before it.
 */
final class Layout {
  private final TableFolder folder;
  private final List<FragmentMetadata> fragments;
  private final int[] ids;

  /** The position of each fragment's first row, and then the number of rows. */
  private final long[] starts;

  Layout(TableFolder folder, List<FragmentMetadata> fragments) {
    this.folder = folder;
    this.fragments = fragments;
    ids = fragments.stream().mapToInt(FragmentMetadata::getId).toArray();
    starts = new long[ids.length + 1];
    for (int i = 0; i < ids.length; i++) {
      starts[i + 1] = starts[i] + fragments.get(i).getNumRows();
    }
  }

  static long address(int fragment, int offset) {
    return (long) fragment << Integer.SIZE | offset;
  }

  static int fragmentOf(long address) {
    return (int) (address >>> Integer.SIZE);
  }

  static long sizeBytes(FragmentMetadata fragment) {
    return fragment.getFiles().stream()
        .mapToLong(file -> requireNonNullElse(file.getFileSizeBytes(), 0L))
        .sum();
  }

  static long rows(List<FragmentMetadata> fragments) {
    return fragments.stream().mapToLong(FragmentMetadata::getNumRows).sum();
  }

  static boolean reachesOut(FragmentMetadata fragment) {
    DeletionFile deleted = fragment.getDeletionFile();
    return (deleted != null && deleted.getBaseId().isPresent())
        || fragment.getFiles().stream()
            .anyMatch(file -> file.getBaseId().isPresent() || file.getPath().contains(".."));
  }

  /** Data files never change, so these tell one fragment's rows from another's of the same id. */
  static List<String> paths(FragmentMetadata fragment) {
    return fragment.getFiles().stream().map(DataFile::getPath).toList();
  }

  /** In the order of their ids, which is the order of the rows. */
  List<FragmentMetadata> fragments() {
    return fragments;
  }

  Optional<FragmentMetadata> fragment(int id) {
    int index = Arrays.binarySearch(ids, id);
    return index < 0 ? Optional.empty() : Optional.of(fragments.get(index));
  }

  long rowCount() {
    return starts[ids.length];
  }

  /** The index of the fragment with the row at this position. */
  int indexAt(long position) {
    int index = Arrays.binarySearch(starts, position);
    return index < 0 ? -index - 2 : index;
  }

  long start(int index) {
    return starts[index];
  }

  /** The offsets of the fragment's deleted rows. The caller must not change them. */
  RoaringBitmap deleted(FragmentMetadata fragment) {
    return folder.lance().deletions().read(folder, fragment);
  }

  long positionOf(long address) {
    int index = Arrays.binarySearch(ids, fragmentOf(address));
    int offset = (int) address;
    return starts[index] + offset - deleted(fragments.get(index)).rankLong(offset);
  }
}
