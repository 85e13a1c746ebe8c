package io.sediment.query.rerun;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sediment.platform.error.CatalogException;
import io.sediment.platform.model.EntryId;
import io.sediment.query.catalog.Entries;
import io.sediment.query.catalog.Entry;
import io.sediment.query.dataset.DatasetImage;
import io.sediment.query.dataset.DatasetImages;
import io.sediment.query.grpc.Call;
import io.sediment.schemas.rerun.EntryKey;
import jakarta.inject.Singleton;
import java.util.Base64;
import java.util.Optional;

/** Finds the entry that a call is about. */
@Singleton
final class Subjects {
  private static final String ID_HEADER = "x-rerun-entry-id";
  private static final String NAME_HEADER = "x-rerun-entry-name-bin";

  private final Entries entries;
  private final DatasetImages images;

  Subjects(Entries entries, DatasetImages images) {
    this.entries = entries;
    this.images = images;
  }

  /** A dataset. */
  Entry entry(Call call) {
    return any(call).requireDataset();
  }

  Entry any(Call call) {
    Optional<String> id = call.header(ID_HEADER);
    if (id.isPresent()) {
      return entries.get(EntryId.parse(id.get()));
    }
    String name = call.header(NAME_HEADER).map(Subjects::decode).orElseThrow(Subjects::unnamed);
    return entries.findNamed(name).orElseThrow(() -> Entries.notFound(name));
  }

  DatasetImage image(Call call) {
    return images.of(entry(call));
  }

  DatasetImage image(Entry entry) {
    return images.of(entry);
  }

  /** For the calls in which clients up to Rerun 0.32 put the id in the body. */
  static EntryId id(Call call, EntryKey inBody) {
    Optional<EntryId> fromHeader = call.header(ID_HEADER).map(EntryId::parse);
    if (!inBody.hasId()) {
      return fromHeader.orElseThrow(Subjects::unnamed);
    }
    EntryId id = Wire.id(inBody);
    if (fromHeader.isPresent() && !fromHeader.get().equals(id)) {
      throw CatalogException.invalid(
          "The header names entry %s, but the body %s.", fromHeader.get(), id);
    }
    return id;
  }

  private static String decode(String base64) {
    try {
      return new String(Base64.getDecoder().decode(base64), UTF_8);
    } catch (IllegalArgumentException e) {
      throw CatalogException.invalid("The header %s is not Base64.", NAME_HEADER);
    }
  }

  private static CatalogException unnamed() {
    return CatalogException.invalid("The call needs the header %s.", ID_HEADER);
  }
}
