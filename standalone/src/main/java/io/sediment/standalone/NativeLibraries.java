package io.sediment.standalone;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.rocksdb.NativeLibraryLoader;

/** Has libraries unpack into a folder of ours, since every crash would leave their files behind. */
final class NativeLibraries {
  private static final List<String> FOLDER_PROPERTIES =
      List.of(
          "java.io.tmpdir",
          "org.xerial.snappy.tempdir",
          "ZstdTempFolder",
          "io.netty.native.workdir");

  private NativeLibraries() {}

  static void unpackInto(Path folder) throws IOException {
    FOLDER_PROPERTIES.forEach(property -> System.setProperty(property, folder.toString()));
    // RocksDB has no such property, but loads only once.
    NativeLibraryLoader.getInstance().loadLibrary(folder.toString());
  }
}
