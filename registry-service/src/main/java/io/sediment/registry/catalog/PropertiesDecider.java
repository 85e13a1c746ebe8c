package io.sediment.registry.catalog;

import io.sediment.platform.error.CatalogException;
import io.sediment.schemas.log.DeleteProperties;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.PropertiesChanged;
import io.sediment.schemas.log.PropertiesObject;
import io.sediment.schemas.log.PropertiesRemoval;
import io.sediment.schemas.log.SetProperties;
import org.jspecify.annotations.Nullable;

/** Decides the mutable properties of segments, by compare-and-set. */
record PropertiesDecider(Decision decision, Entry dataset) {
  void set(SetProperties command) {
    Names.checkSegment(command.getSegment());
    if (!isExpected(command.getExpectedRevision(), revision(command.getSegment()))) {
      throw CatalogException.of(
          ErrorCode.PRECONDITION_FAILED,
          "The properties of segment '%s' have another revision by now. Read them again, then retry.",
          command.getSegment());
    }
    change(command.getSegment(), command.getProperties());
    decision.commitVersion(dataset.id());
  }

  /** A segment with nothing stored, or with another revision, is passed over. */
  void delete(DeleteProperties command) {
    boolean changed = false;
    for (PropertiesRemoval removal : command.getRemovals()) {
      long revision = revision(removal.getSegment());
      if (revision != 0 && isExpected(removal.getExpectedRevision(), revision)) {
        change(removal.getSegment(), null);
        changed = true;
      }
    }
    if (changed) {
      decision.commitVersion(dataset.id());
    }
  }

  private void change(String segment, @Nullable PropertiesObject properties) {
    long version = decision.nextVersion(dataset.id());
    decision.emit(new PropertiesChanged(dataset.id(), version, segment, properties));
  }

  private long revision(String segment) {
    return decision
        .state()
        .find(Key.properties(dataset.id(), segment))
        .map(PropertiesObject::getRevision)
        .orElse(0L);
  }

  private static boolean isExpected(@Nullable Long expected, long actual) {
    return expected == null || expected == actual;
  }
}
