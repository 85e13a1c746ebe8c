package io.sediment.platform.log;

import io.sediment.platform.model.Limits;
import io.sediment.schemas.AvroFormat;
import io.sediment.schemas.log.Command;
import io.sediment.schemas.log.Event;
import io.sediment.schemas.log.Inspection;
import io.sediment.schemas.log.MaintainTable;
import io.sediment.schemas.log.Outcome;
import io.sediment.schemas.log.Request;
import io.sediment.schemas.log.TableWrite;
import java.util.List;

/** One of Sediment's topics, and the records on it. */
public record Topic<T>(String name, AvroFormat<T> format, int partitions, boolean expires) {
  public static final Topic<Request> REQUESTS =
      new Topic<>("sediment.requests", AvroFormat.REQUEST, 4, true);
  public static final Topic<Inspection> INSPECTIONS =
      new Topic<>("sediment.inspections", AvroFormat.INSPECTION, 4, true);

  /** Keyed by table, so that each table has one writer. */
  public static final Topic<TableWrite> WRITES =
      new Topic<>("sediment.writes", AvroFormat.TABLE_WRITE, 4, true);

  /** Keyed by table too, so that two maintainers do not do the same work. */
  public static final Topic<MaintainTable> UPKEEP =
      new Topic<>("sediment.upkeep", AvroFormat.UPKEEP, 4, true);

  /** One partition, because a catalog has one order. */
  public static final Topic<Command> COMMANDS =
      new Topic<>("sediment.commands", AvroFormat.COMMAND, 1, true);

  public static final Topic<Event> EVENTS =
      new Topic<>("sediment.events", AvroFormat.EVENT, 1, false);
  public static final Topic<Outcome> OUTCOMES =
      new Topic<>("sediment.outcomes", AvroFormat.OUTCOME, 1, true);

  /** Holds what was meant to be a request, byte for byte. */
  public static final Topic<Request> DEAD_LETTERS =
      new Topic<>("sediment.dead-letters", AvroFormat.REQUEST, 1, true);

  /** Room for the largest record that we write, with its key, headers and batch. */
  public static final int MAX_MESSAGE_BYTES = Limits.RECORD_BYTES + (1 << 20);

  static final List<Topic<?>> TYPED =
      List.of(REQUESTS, INSPECTIONS, WRITES, UPKEEP, COMMANDS, EVENTS, OUTCOMES);
}
