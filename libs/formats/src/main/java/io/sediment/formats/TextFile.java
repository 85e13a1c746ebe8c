package io.sediment.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sediment.rows.DataException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.LineNumberReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Path;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** Reads a file as UTF-8, or as its byte-order mark says. */
final class TextFile {
  private static final char REPLACEMENT = '\uFFFD';

  private TextFile() {}

  /** At bytes that are not text, the reader throws, and {@link #undecodable} says where. */
  static Reader open(Path file) throws IOException {
    return open(file, CodingErrorAction.REPORT);
  }

  static DataException undecodable(Path file) throws IOException {
    try (LineNumberReader text = new LineNumberReader(open(file, CodingErrorAction.REPLACE))) {
      int next;
      do {
        next = text.read();
      } while (next >= 0 && next != REPLACEMENT);
      return DataException.invalid(
          "Line %d is not UTF-8 text. Check the file's format, or save it as UTF-8 (in a"
              + " spreadsheet, as 'CSV UTF-8').",
          text.getLineNumber() + 1);
    }
  }

  private static Reader open(Path file, CodingErrorAction onMalformed) throws IOException {
    BOMInputStream bytes =
        BOMInputStream.builder()
            .setPath(file)
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    Charset charset = bytes.hasBOM() ? Charset.forName(bytes.getBOMCharsetName()) : UTF_8;
    return new InputStreamReader(bytes, charset.newDecoder().onMalformedInput(onMalformed));
  }
}
