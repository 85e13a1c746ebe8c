package io.sediment.platform.log;

import static org.assertj.core.api.Assertions.assertThat;

import io.sediment.schemas.log.Command;
import io.sediment.schemas.log.CommandPart;
import io.sediment.schemas.log.ErrorCode;
import io.sediment.schemas.log.Origin;
import io.sediment.schemas.log.Refuse;
import io.sediment.schemas.log.StopWatch;
import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandPartsTest {
  private static final int MIB = 1 << 20;
  private static final WireFormat WIRE = new WireFormat(topic -> 258);

  @Test
  void aCommandOfUpToOneMibIsOneRecordInConfluentsFraming() {
    Command command = commandOf(MIB);

    List<byte[]> records = CommandParts.split(WIRE, command);

    assertThat(records.size()).isOne();
    assertThat(records.get(0)).startsWith(0, 0, 0, 1, 2);
    assertThat(decode(records.get(0))).isEqualTo(command);
  }

  @ParameterizedTest
  @CsvSource({"1048577, 2", "2097152, 2", "2097153, 3"})
  void theNumberedPartsOfALargerOneJoinToIt(int sizeBytes, int count) {
    Command command = commandOf(sizeBytes);

    List<byte[]> records = CommandParts.split(WIRE, command);

    assertThat(records.size()).isEqualTo(count);
    ByteBuffer joined = ByteBuffer.allocate(sizeBytes);
    for (int number = 0; number < count; number++) {
      byte[] record = records.get(number);
      assertThat(record.length).isLessThan(MIB + 200);
      assertThat(decode(record).getOrigin()).isEqualTo(command.getOrigin());
      assertThat(part(record))
          .extracting(CommandPart::getAttempt, CommandPart::getNumber, CommandPart::getCount)
          .containsExactly(part(records.get(0)).getAttempt(), number, count);
      joined.put(part(record).getSlice());
    }
    assertThat(decode(joined.array())).isEqualTo(command);
  }

  @Test
  void eachSendingIsAnotherAttempt() {
    Command command = commandOf(MIB + 1);

    assertThat(part(CommandParts.split(WIRE, command).get(0)).getAttempt())
        .isNotEqualTo(part(CommandParts.split(WIRE, command).get(0)).getAttempt());
  }

  @Test
  void oneTooLargeToDecideBecomesItsRefusal() {
    Command command = commandOf(48 * MIB + 1);

    List<byte[]> records = CommandParts.split(WIRE, command);

    assertThat(records.size()).isOne();
    assertThat(decode(records.get(0)).getOrigin()).isEqualTo(command.getOrigin());
    assertThat(((Refuse) decode(records.get(0)).getAction()).getError().getCode())
        .isEqualTo(ErrorCode.TOO_LARGE);
  }

  /** A command whose record has exactly that size. */
  private static Command commandOf(int sizeBytes) {
    int overhead = WIRE.encode(Topic.COMMANDS, padded(sizeBytes - 20)).length - (sizeBytes - 20);
    Command command = padded(sizeBytes - overhead);
    assertThat(WIRE.encode(Topic.COMMANDS, command).length).isEqualTo(sizeBytes);
    return command;
  }

  private static Command padded(int length) {
    return new Command(
        new Origin("request", "tester", 1L),
        new StopWatch("0123456".repeat(length / 7 + 1).substring(0, length)));
  }

  private static CommandPart part(byte[] record) {
    return (CommandPart) decode(record).getAction();
  }

  private static Command decode(byte[] record) {
    return WireFormat.decode(Topic.COMMANDS, WireFormat.headers(Topic.COMMANDS), record);
  }
}
