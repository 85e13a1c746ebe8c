package io.sediment.query.rerun;

import com.google.protobuf.Empty;
import io.sediment.catalog.Outcomes;
import io.sediment.query.arrow.Column;
import io.sediment.query.arrow.Table;
import io.sediment.query.grpc.RpcProvider;
import io.sediment.query.grpc.Rpcs;
import io.sediment.schemas.log.Failure;
import io.sediment.schemas.log.Report;
import io.sediment.schemas.rerun.BatchReply;
import io.sediment.schemas.rerun.TasksRequest;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/** Calls about tasks. A task is over before a client learns its id, so none of these waits. */
@Singleton
final class TaskCalls implements RpcProvider {
  private record Task(String id, @Nullable String failure) {}

  private static final Table<Task> TASKS =
      new Table<>(
          List.of(
              Column.text("task_id", Task::id),
              absent("kind", ArrowType.Utf8.INSTANCE),
              absent("data", ArrowType.Utf8.INSTANCE),
              Column.text("exec_status", task -> task.failure() == null ? "success" : "failed"),
              Column.text("msgs", Task::failure).nullable(),
              absent("blob", ArrowType.Binary.INSTANCE),
              absent("lease_owner", ArrowType.Utf8.INSTANCE),
              absent("lease_expiration", Column.TIMESTAMP),
              Column.bytes("attempts", new ArrowType.Int(8, false), task -> new byte[] {1}),
              absent("creation_time", Column.TIMESTAMP),
              absent("last_update_time", Column.TIMESTAMP)));

  private final Outcomes outcomes;

  TaskCalls(Outcomes outcomes) {
    this.outcomes = outcomes;
  }

  @Override
  public void register(Rpcs rpcs) {
    rpcs.unary("QueryTasks", TasksRequest.parser(), (call, request) -> describe(request));
    rpcs.unary(
        "QueryTasksOnCompletion", TasksRequest.parser(), (call, request) -> describe(request));
    rpcs.unary("CancelTasks", TasksRequest.parser(), (call, request) -> Empty.getDefaultInstance());
  }

  private BatchReply describe(TasksRequest request) {
    var reports = new HashMap<String, Optional<Report>>();
    return TASKS.reply(
        Wire.strings(request.getTasksList()).stream()
            .distinct()
            .map(
                id ->
                    TaskId.parse(id)
                        .flatMap(
                            task ->
                                reports
                                    .computeIfAbsent(task.request(), outcomes::find)
                                    .flatMap(report -> read(id, task, report)))
                        .orElseGet(
                            () ->
                                new Task(
                                    id, "The task '%s' is unknown to this catalog.".formatted(id))))
            .toList());
  }

  private static Optional<Task> read(String id, TaskId task, Report report) {
    int source = task.failedSource().orElse(-1);
    if (source >= report.getSources().size()) {
      return Optional.empty();
    }
    Failure failure =
        source < 0 ? report.getOutcome().getError() : report.getSources().get(source).getError();
    return Optional.of(new Task(id, failure == null ? null : failure.getMessage()));
  }

  private static Column<Task> absent(String name, ArrowType type) {
    return Column.<Task>bytes(name, type, task -> null).nullable();
  }
}
