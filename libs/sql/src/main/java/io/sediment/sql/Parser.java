package io.sediment.sql;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sediment.rows.DataException;
import io.sediment.schemas.log.ErrorCode;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/** Turns a user's text into a {@link Query}, with DuckDB's own grammar and with no catalog. */
final class Parser implements AutoCloseable {
  /**
   * What the calling thread needs. DuckDB recurses over nested subqueries without checking their
   * depth, and an overflow there ends the process. Only the pages in use take memory.
   */
  static final long STACK_BYTES = 512L << 20;

  private static final int MAX_CHARACTERS = 1 << 20;

  private final Session session;

  /** Its database has no threads of its own, since theirs would be small stacks. */
  Parser(BufferAllocator allocator) throws SQLException {
    session =
        new Session(Session.open(Map.of("threads", "1", "enable_optimizer", "false")), allocator);
  }

  Query parse(String text, @Nullable JsonNode given) {
    Parameters parameters = new Parameters(given);
    ObjectNode tree = tree(text);
    List<Reference> references = Guard.admit(tree, parameters, this::selecting);
    parameters.requireAllUsed();
    return new Query(render(tree, references), references);
  }

  @Override
  public void close() {
    session.close();
  }

  private String selecting(ObjectNode expression) {
    return render(Syntax.select(expression), List.of());
  }

  /**
   * It is the text that runs, not the tree. So the text is checked too, and a name that DuckDB
   * fails to quote cannot smuggle anything in.
   */
  private String render(ObjectNode tree, List<Reference> references) {
    String sql = session.text("SELECT json_deserialize_sql(?::JSON)", tree.toString());
    for (Reference found : Guard.admit(tree(sql), new Parameters(null), this::selecting)) {
      if (found.isCall()
          || references.stream().noneMatch(known -> known.standIn().equals(found.name()))) {
        throw DataException.invalid(
            "The query has a name that is not allowed. Simplify its names.");
      }
    }
    return sql;
  }

  private ObjectNode tree(String text) {
    if (text.length() > MAX_CHARACTERS) {
      throw tooLarge();
    }
    if (text.contains("\0")) {
      throw DataException.invalid("The query holds a NUL character. Write chr(0) instead.");
    }
    ObjectNode tree =
        session.json("json_serialize_sql(?::VARCHAR)", text).orElseThrow(Parser::tooLarge);
    if (tree.path("error_type").asText().equals("parser")) {
      JsonNode position = tree.path("position");
      throw DataException.invalid(
              "The query is not valid SQL%s.",
              position.isMissingNode() ? "" : " at position " + (position.asInt() + 1))
          .quoting("%s", Errors.sentence(tree.path("error_message").asText()));
    }
    if (tree.path("statements").size() != 1) {
      throw Guard.notOneSelect();
    }
    return tree;
  }

  private static DataException tooLarge() {
    return DataException.of(
        ErrorCode.TOO_LARGE,
        "The query is too long, or nests too deeply. Simplify it, or write its values to a table"
            + " and join that.");
  }
}
