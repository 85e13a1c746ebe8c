package io.sediment.platform.log;

import io.sediment.schemas.log.Command;
import io.sediment.schemas.log.CommandPart;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** Cuts a large command into records of a bounded size. The registry joins them again. */
public final class CommandParts {
  private static final int PART_BYTES = 1 << 20;

  private CommandParts() {}

  public static List<byte[]> split(WireFormat wire, Command command) {
    byte[] whole = wire.encode(Topic.COMMANDS, command);
    if (whole.length <= PART_BYTES) {
      return List.of(whole);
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
