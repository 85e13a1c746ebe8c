package io.sediment.query.dataframe;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.google.common.primitives.Longs;
import io.sediment.dataframes.FrameQuery;
import io.sediment.dataframes.IndexValues;
import io.sediment.dataframes.Narrowing;
import io.sediment.platform.error.CatalogException;
import io.sediment.query.rest.Inputs;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The body of a request for a dataframe. Times are sequence numbers or nanoseconds. */
record DataframeRequest(
    @JsonProperty(required = true) @Nullable String index,
    @Nullable List<String> contents,
    @Nullable List<String> segments,
    @Nullable List<String> columns,
    @Nullable Range range,
    @Nullable Times indexValues,
    boolean fillLatestAt,
    @Nullable Long version) {
  record Range(
      @JsonDeserialize(using = TimeReader.class) @Nullable Long start,
      @JsonDeserialize(using = TimeReader.class) @Nullable Long end) {}

  /** A list for all segments, or else one for each. */
  @JsonDeserialize(using = TimesReader.class)
  record Times(@Nullable List<Long> shared, Map<String, List<Long>> bySegment) {
    IndexValues toValues() {
      return shared == null ? IndexValues.bySegment(bySegment) : IndexValues.of(shared);
    }
  }

  FrameQuery query() {
    Range bounds = requireNonNullElse(range, new Range(null, null));
    return new FrameQuery(
        index,
        Inputs.withoutNulls(contents),
        Inputs.withoutNulls(segments),
        requireNonNullElse(bounds.start, Long.MIN_VALUE),
        requireNonNullElse(bounds.end, Long.MAX_VALUE),
        indexValues == null ? null : indexValues.toValues(),
        fillLatestAt);
  }

  Narrowing narrowing() {
    if (columns != null && columns.isEmpty()) {
      throw CatalogException.invalid("'columns' is empty. Name some, or leave it out for all.");
    }
    return Narrowing.to(Inputs.withoutNulls(columns));
  }

  /** Jackson's own would cut 1.5, which is most likely meant as seconds, down to 1. */
  static final class TimeReader extends JsonDeserializer<Long> {
    @Override
    public Long deserialize(JsonParser json, DeserializationContext context) throws IOException {
      return read(json, context);
    }

    static long read(JsonParser json, DeserializationContext context) throws IOException {
      if (!json.hasToken(JsonToken.VALUE_NUMBER_INT)) {
        context.reportInputMismatch(
            Long.class, "A time must be an integer: a sequence number, or nanoseconds.");
      }
      return json.getLongValue();
    }
  }

  static final class TimesReader extends JsonDeserializer<Times> {
    @Override
    public Times deserialize(JsonParser json, DeserializationContext context) throws IOException {
      if (!json.isExpectedStartObjectToken()) {
        return new Times(list(json, context), Map.of());
      }
      var bySegment = new HashMap<String, List<Long>>();
      for (String segment = json.nextFieldName(); segment != null; segment = json.nextFieldName()) {
        json.nextToken();
        bySegment.put(segment, list(json, context));
      }
      return new Times(null, bySegment);
    }

    private static List<Long> list(JsonParser json, DeserializationContext context)
        throws IOException {
      if (!json.isExpectedStartArrayToken()) {
        context.reportInputMismatch(
            List.class, "'index_values' must be a list, or one for each segment.");
      }
      LongStream.Builder times = LongStream.builder();
      while (json.nextToken() != JsonToken.END_ARRAY) {
        times.add(TimeReader.read(json, context));
      }
      return Longs.asList(times.build().toArray());
    }
  }
}
