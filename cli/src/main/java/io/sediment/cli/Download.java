package io.sediment.cli;

import com.google.gson.JsonObject;
import java.io.IOException;
import okhttp3.HttpUrl;
import okio.BufferedSink;
import okio.BufferedSource;
import okio.Okio;
import org.jspecify.annotations.Nullable;

/**
 * Streams a reply to a file or to standard output.
 *
 * @param binary whether it would garble a terminal
 */
record Download(String file, boolean binary, Terminal terminal) {
  static final String STANDARD_OUTPUT = "-";

  interface Printer {
    void print(BufferedSource reply, BufferedSink out) throws IOException;
  }

  void run(Api api, HttpUrl url, @Nullable JsonObject question, Printer printer) {
    boolean standard = file.equals(STANDARD_OUTPUT);
    boolean onScreen = standard && Terminal.outputIsScreen();
    if (onScreen && binary) {
      throw new CommandException("This output is not text. Send it to a file with -o FILE.");
    }
    try (Destination destination = standard ? Destination.standard() : Destination.file(file)) {
      Runnable copy =
          () ->
              api.download(
                  url,
                  question,
                  reply -> {
                    BufferedSink out = Okio.buffer(destination);
                    printer.print(reply, out);
                    out.flush();
                  });
      if (standard) {
        // Whatever reads it may share the screen with a progress line.
        copy.run();
      } else {
        Progress.showing(terminal, () -> "Received " + Text.size(destination.sizeBytes()), copy);
      }
      destination.complete();
    }
  }
}
