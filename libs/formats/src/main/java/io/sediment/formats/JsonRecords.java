package io.sediment.formats;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import io.sediment.formats.values.BadValue;
import io.sediment.formats.values.Json;
import io.sediment.rows.DataException;
import io.sediment.schemas.log.ErrorCode;
import java.io.Closeable;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import org.apache.commons.io.input.ProxyReader;

/** The objects of a file that holds them one after another, or in an array. */
final class JsonRecords implements Closeable {
  interface Member {
    /** Consumes the value that the parser is at. */
    void read(String key, JsonParser value) throws IOException;
  }

  private final Path file;
  private final JsonParser json;
  private int line;
  private long rowCharacters;

  JsonRecords(Path file) throws IOException {
    this.file = file;
    json = Json.FACTORY.createParser(new Metered(TextFile.open(file)));
  }

  /** Reads the next object. Returns its characters, or -1 after the last. */
  long next(Member member) throws IOException {
    long start = json.currentLocation().getCharOffset();
    rowCharacters = 0;
    String key = "";
    try {
      if (!findObject()) {
        return -1;
      }
      while ((key = json.nextFieldName()) != null) {
        json.nextToken();
        member.read(key, json);
      }
      return json.currentLocation().getCharOffset() - start;
    } catch (BadValue unfit) {
      throw unfit.at("Line " + json.currentLocation().getLineNr(), String.valueOf(key));
    } catch (StreamConstraintsException excess) {
      throw DataException.of(
              ErrorCode.TOO_LARGE,
              "Line %d holds a value that is too long or too deeply nested. Send it as Arrow.",
              json.currentLocation().getLineNr())
          .quoting("%s", excess.getOriginalMessage().replaceFirst(", from `.*`", ""));
    } catch (JsonProcessingException malformed) {
      throw DataException.invalid(
              "Line %d is not valid JSON. Write one object a line, or one array of objects.",
              json.currentLocation().getLineNr())
          .quoting("%s.", cause(malformed));
    } catch (CharacterCodingException notText) {
      throw TextFile.undecodable(file);
    }
  }

  /** Where the last object began. */
  int line() {
    return line;
  }

  @Override
  public void close() throws IOException {
    json.close();
  }

  private boolean findObject() throws IOException {
    JsonToken token = json.nextToken();
    while (token == JsonToken.END_ARRAY
        || (token == JsonToken.START_ARRAY && json.getParsingContext().getNestingDepth() == 1)) {
      token = json.nextToken();
    }
    line = json.currentTokenLocation().getLineNr();
    if (token != null && token != JsonToken.START_OBJECT) {
      throw DataException.invalid(
          "Line %d holds a value that is not an object. Write each row as {\"column\": value}.",
          line);
    }
    return token != null;
  }

  /** Jackson's message, less its advice to programmers. */
  private static String cause(JsonProcessingException malformed) {
    return malformed
        .getOriginalMessage()
        .replaceFirst("(?s)( \\((start marker|for \\w+ starting)|: (enable|maybe) ).*", "");
  }

  /** Stops an object that would fill the heap, whatever it is made of. */
  private final class Metered extends ProxyReader {
    Metered(Reader text) {
      super(text);
    }

    @Override
    protected void afterRead(int characters) {
      rowCharacters += characters;
      if (rowCharacters > Json.MAX_ROW_CHARACTERS) {
        throw ParsedRows.tooLong(line);
      }
    }
  }
}
