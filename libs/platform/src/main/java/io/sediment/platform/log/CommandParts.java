package io.sediment.platform.log;

import io.sediment.platform.error.CatalogException;
import io.sediment.schemas.log.Command;
import io.sediment.schemas.log.CommandPart;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.Failure;
import io.sediment.schemas.log.Refuse;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** Cuts a large command into records of a bounded size. The registry joins them again. */
public final class CommandParts {
  private static final int PART_BYTES = 1 << 20;

  /** The registry decides a command in memory, and one that did not fit would block it for good. */
  private static final int MAX_COMMAND_BYTES = 48 << 20;

  private CommandParts() {}

  /** A command that is too large even so becomes its own refusal. */
  public static List<byte[]> split(WireFormat wire, Command command) {
    byte[] whole = wire.encode(Topic.COMMANDS, command);
    if (whole.length <= PART_BYTES) {
      return List.of(whole);
    }
    if (whole.length > MAX_COMMAND_BYTES) {
      Failure failure =
          CatalogException.of(
                  ErrorCode.TOO_LARGE,
                  "Describing the request takes %,d bytes, and the limit is %,d. Split it into several.",
                  whole.length,
                  MAX_COMMAND_BYTES)
              .failure();
      String action = command.getAction().getClass().getSimpleName();
      return split(wire, new Command(command.getOrigin(), new Refuse(action, failure, List.of())));
    }
    String attempt = UUID.randomUUID().toString();
    int count = (whole.length + PART_BYTES - 1) / PART_BYTES;
    var records = new ArrayList<byte[]>(count);
    for (int number = 0; number < count; number++) {
      int start = number * PART_BYTES;
      ByteBuffer slice = ByteBuffer.wrap(whole, start, Math.min(PART_BYTES, whole.length - start));
      var part = new CommandPart(attempt, number, count, slice);
      records.add(wire.encode(Topic.COMMANDS, new Command(command.getOrigin(), part)));
    }
    return records;
  }
}
