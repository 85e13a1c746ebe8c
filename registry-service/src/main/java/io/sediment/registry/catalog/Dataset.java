package io.sediment.registry.catalog;

import io.sediment.schemas.log.EntryKind;
import io.sediment.schemas.log.EntryState;

/** A dataset that exists, as a command found it. */
record Dataset(String id, EntryState entry) {
  String name() {
    return entry.getName();
  }

  EntryKind kind() {
    return entry.getKind();
  }
}
