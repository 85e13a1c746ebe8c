package io.sediment.query.rerun;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TaskIdTest {
  private static final String REQUEST = "18A0B1C2D3E4F50612ab34cd56ef7890";

  @Test
  void survivesItsText() {
    for (OptionalInt source :
        List.of(OptionalInt.empty(), OptionalInt.of(0), OptionalInt.of(99_999))) {
      var task = new TaskId(REQUEST, source);

      assertThat(TaskId.parse(task.toString())).contains(task);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        REQUEST,
        "task_00000000DEADBEEF",
        "task_" + REQUEST + "0",
        "task_" + REQUEST + "_",
        "task_" + REQUEST + "_-1",
        "task_" + REQUEST + "_9999999999"
      })
  void otherTextIsNoTask(String text) {
    assertThat(TaskId.parse(text)).isEmpty();
  }
}
