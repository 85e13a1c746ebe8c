package io.sediment.registry.catalog;

import io.sediment.schemas.log.EntryKind;
import io.sediment.schemas.log.EntryState;

/** A dataset or table that exists, as a command found it. */
record Entry(String id, EntryState state) {
  String name() {
    return state.getName();
  }

  EntryKind kind() {
    return state.getKind();
  }
}
