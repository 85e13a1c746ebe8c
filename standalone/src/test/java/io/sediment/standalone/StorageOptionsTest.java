package io.sediment.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sediment.cli.ServeOptions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class StorageOptionsTest {
  @Test
  void takesPathsAndUrls() {
    assertThat(
            config(
                "--storage=s3://bucket/own/",
                "--allow=/a,b",
                "--allow=file:///c d",
                "--location=fast=/ssd",
                "--read-only-location=old.v1=/tape"))
        .isEqualTo(
            Map.of(
                "sediment.storage.url", "s3://bucket/own",
                "sediment.storage.allow", "file:///a%2Cb,file:///c%20d",
                "sediment.storage.locations.fast.url", "file:///ssd",
                "sediment.storage.locations.\"old.v1\".url", "file:///tape",
                "sediment.storage.locations.\"old.v1\".read-only", "true"));
  }

  @Test
  void anEmptyRootDoesNotAllowTheCurrentFolder() {
    assertThatThrownBy(() -> config("--allow", "")).hasMessageContaining("--allow");
  }

  private static Map<String, String> config(String... arguments) {
    return StorageOptions.config(CommandLine.populateCommand(new ServeOptions(), arguments));
  }
}
