package io.sediment.tables;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.sediment.rows.ArrowStreams;
import io.sediment.rows.DataException;
import io.sediment.rows.Rows;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.storage.ObjectUrl;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.lance.FragmentMetadata;
import org.lance.fragment.DeletionFile;
import org.lance.fragment.DeletionFileType;
import org.roaringbitmap.RoaringBitmap;

/**
 * Lance's deletion files: for one fragment, the offsets of all its deleted rows. We write them
 * ourselves, as Lance's own call would reread the last one each time and use twice the bytes.
 */
final class Deletions {
  private static final RoaringBitmap NONE = new RoaringBitmap();

  private final Cache<ObjectUrl, RoaringBitmap> cache =
      Caffeine.newBuilder()
          .maximumWeight(16 << 20)
          .<ObjectUrl, RoaringBitmap>weigher((url, offsets) -> 500 + offsets.getSizeInBytes())
          .executor(Runnable::run)
          .build();

  RoaringBitmap read(TableFolder folder, FragmentMetadata fragment) {
    DeletionFile file = fragment.getDeletionFile();
    return file == null
        ? NONE
        : cache.get(url(folder, fragment.getId(), file), url -> load(folder.lance(), url, file));
  }

  /** Returns the fragment with exactly these rows deleted. The file is under way. */
  FragmentMetadata write(
      NewFiles files, long readVersion, FragmentMetadata fragment, RoaringBitmap offsets) {
    if (offsets.isEmpty()) {
      return fragment;
    }
    var file =
        new DeletionFile(
            ThreadLocalRandom.current().nextLong(Long.MAX_VALUE),
            readVersion,
            offsets.getLongCardinality(),
            DeletionFileType.BITMAP,
            null);
    offsets.runOptimize();
    ObjectUrl url = url(files.folder(), fragment.getId(), file);
    files.create(url, serialize(offsets));
    cache.put(url, offsets);
    if (fragment.getDeletionFile() != null) {
      cache.invalidate(url(files.folder(), fragment.getId(), fragment.getDeletionFile()));
    }
    return Fragments.copy(fragment, fragment.getId(), fragment.getFiles(), file);
  }

  static byte[] serialize(RoaringBitmap offsets) {
    ByteBuffer bytes = ByteBuffer.allocate(offsets.serializedSizeInBytes());
    offsets.serialize(bytes);
    return bytes.array();
  }

  private static ObjectUrl url(TableFolder folder, int fragment, DeletionFile file) {
    return folder.file(
        "_deletions/"
            + fragment
            + "-"
            + file.getReadVersion()
            + "-"
            + Long.toUnsignedString(file.getId())
            + (file.getFileType() == DeletionFileType.BITMAP ? ".bin" : ".arrow"));
  }

  private static RoaringBitmap load(Lance lance, ObjectUrl url, DeletionFile file) {
    long sizeBytes =
        lance
            .store()
            .stat(url)
            .orElseThrow(() -> DataException.of(ErrorCode.SOURCE_CHANGED, "%s is gone.", url))
            .sizeBytes();
    byte[] bytes = lance.store().readAll(url, sizeBytes);
    var offsets = new RoaringBitmap();
    if (file.getFileType() == DeletionFileType.BITMAP) {
      try {
        offsets.deserialize(ByteBuffer.wrap(bytes));
      } catch (IOException e) {
        throw DataException.of(ErrorCode.SOURCE_CHANGED, "%s is damaged.", url);
      }
      return offsets;
    }
    try (Rows rows = ArrowStreams.read(new ByteArrayInputStream(bytes), lance.allocator())) {
      for (VectorSchemaRoot batch = rows.next(); batch != null; batch = rows.next()) {
        var values = (BaseIntVector) batch.getVector(0);
        for (int row = 0; row < batch.getRowCount(); row++) {
          offsets.add((int) values.getValueAsLong(row));
        }
      }
    }
    return offsets;
  }
}
