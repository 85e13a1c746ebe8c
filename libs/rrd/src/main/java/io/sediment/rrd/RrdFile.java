package io.sediment.rrd;

import io.sediment.schemas.rerun.StoreId;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads what a catalog needs from an {@code .rrd} or {@code .rbl} file. */
public final class RrdFile {
  /** What precedes the body of each message. */
  public static final int MESSAGE_HEADER_BYTES = Framing.MESSAGE_HEADER_BYTES;

  private RrdFile() {}

  /**
   * Returns the file's stores, of which there is at least one: those announced at its start, then
   * the others by their first chunk.
   *
   * @param salvage whether to keep what can be read of a cut or damaged file
   * @throws RrdException if the file is malformed
   */
  public static List<Recording> read(ByteSource source, boolean salvage) {
    Input input = new Input(source);
    Framing.checkStart(input);
    List<Recording> recordings;
    try {
      recordings = fromFooter(input, salvage);
      if (recordings.isEmpty()) {
        recordings = new StreamScan(input, salvage).read();
      }
    } catch (RrdException e) {
      throw e.isSalvageable()
          ? e.followedBy(
              "Copy it again, or register it with salvage to keep the chunks that are whole.")
          : e;
    }
    if (recordings.isEmpty()) {
      throw new RrdException("holds no whole chunk of data.");
    }
    return recordings.size() == 1 ? recordings : inFileOrder(recordings, input);
  }

  /** Whether the file ends as it does when its writer has finished. Reads only those last bytes. */
  public static boolean hasFooter(ByteSource source) {
    long size = source.size();
    return size >= Framing.TRAILER_BYTES
        && Framing.isTrailer(source.read(size - Framing.TRAILER_BYTES, Framing.TRAILER_BYTES));
  }

  private static List<Recording> fromFooter(Input input, boolean salvage) {
    try {
      return FooterReader.read(input);
    } catch (RrdException e) {
      if (salvage && e.isSalvageable()) {
        return List.of();
      }
      throw e;
    }
  }

  private static List<Recording> inFileOrder(List<Recording> recordings, Input input) {
    Map<StoreId, Integer> ranks = new HashMap<>();
    for (StoreId store : StreamScan.leadingAnnouncements(input)) {
      ranks.putIfAbsent(store, ranks.size());
    }
    return recordings.stream()
        .sorted(
            Comparator.comparingInt(
                    (Recording recording) ->
                        ranks.getOrDefault(recording.store(), Integer.MAX_VALUE))
                .thenComparingLong(recording -> recording.chunks().getOffsets(0)))
        .toList();
  }
}
