package io.sediment.rrd;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.vector.types.UnionMode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Turns a schema's flatbuffer into fields. Arrow's own conversion trusts it: a table that is its
 * own child overflows the stack, and shared tables or a false length exhaust the heap.
 */
final class SchemaDecoder {
  private static final int MAX_DEPTH = 48;
  private static final int MAX_UNION_MEMBERS = 127;
  private static final int FIELD_COST = 32;
  private static final int TEXT_COST = 8;

  /** Honest tables take at least half of what they are charged. */
  private long allowance;

  SchemaDecoder(int messageBytes) {
    allowance = 2L * messageBytes;
  }

  Schema decode(org.apache.arrow.flatbuf.Schema table) {
    checkArgument(table.endianness() == Endianness.Little);
    List<Field> fields = new ArrayList<>();
    for (int i = 0, count = table.fieldsLength(); i < count; i++) {
      fields.add(field(table.fields(i), 0));
    }
    return new Schema(fields, metadata(table.customMetadataVector(), table.customMetadataLength()));
  }

  private Field field(org.apache.arrow.flatbuf.Field table, int depth) {
    if (depth > MAX_DEPTH) {
      throw RrdException.damaged("a type is nested more than " + MAX_DEPTH + " levels deep");
    }
    charge(FIELD_COST);
    List<Field> children = new ArrayList<>();
    for (int i = 0, count = table.childrenLength(); i < count; i++) {
      children.add(field(table.children(i), depth + 1));
    }
    ArrowType type = type(table, children.size());
    checkArgument(isWellFormed(type, children));
    Map<String, String> metadata =
        metadata(table.customMetadataVector(), table.customMetadataLength());
    return new Field(
        text(table.nameAsByteBuffer()),
        new FieldType(table.nullable(), type, dictionary(table.dictionary()), metadata),
        children);
  }

  private ArrowType type(org.apache.arrow.flatbuf.Field table, int children) {
    if (table.typeType() == org.apache.arrow.flatbuf.Type.Union) {
      var union = (org.apache.arrow.flatbuf.Union) table.type(new org.apache.arrow.flatbuf.Union());
      checkArgument(union.typeIdsLength() == 0 || union.typeIdsLength() == children);
      int[] ids = new int[children];
      Arrays.setAll(ids, i -> union.typeIdsLength() == 0 ? i : union.typeIds(i));
      return new ArrowType.Union(UnionMode.fromFlatbufID(union.mode()), ids);
    }
    if (table.typeType() == org.apache.arrow.flatbuf.Type.Decimal) {
      // Arrow's conversion refuses the 32- and 64-bit ones.
      var decimal =
          (org.apache.arrow.flatbuf.Decimal) table.type(new org.apache.arrow.flatbuf.Decimal());
      return new ArrowType.Decimal(decimal.precision(), decimal.scale(), decimal.bitWidth());
    }
    ArrowType type = ArrowType.getTypeForField(table);
    if (type instanceof ArrowType.Timestamp timestamp && timestamp.getTimezone() != null) {
      charge(timestamp.getTimezone().length());
    }
    return type;
  }

  private static boolean isWellFormed(ArrowType type, List<Field> children) {

    return switch (type.getTypeID()) {
      case Struct -> true;
      case Union -> children.size() <= MAX_UNION_MEMBERS;
      case List, LargeList, ListView, LargeListView -> children.size() == 1;
      case FixedSizeList ->
          children.size() == 1 && ((ArrowType.FixedSizeList) type).getListSize() >= 0;
      case Map ->
          children.size() == 1
              && children.get(0).getType() instanceof ArrowType.Struct
              && children.get(0).getChildren().size() == 2
              && !children.get(0).isNullable()
              && !children.get(0).getChildren().get(0).isNullable();
      case RunEndEncoded ->
          children.size() == 2
              && children.get(0).getType() instanceof ArrowType.Int
              && children.get(0).getDictionary() == null;
      case Int -> children.isEmpty() && isIntegerWidth(((ArrowType.Int) type).getBitWidth());
      case Time ->
          children.isEmpty()
              && ((ArrowType.Time) type).getBitWidth() == timeBits((ArrowType.Time) type);
      case Decimal ->
          children.isEmpty()
              && Set.of(32, 64, 128, 256).contains(((ArrowType.Decimal) type).getBitWidth());
      case FixedSizeBinary -> children.isEmpty() && Fields.byteWidth(type) >= 0;
      default -> children.isEmpty();
    };
  }

  private static int timeBits(ArrowType.Time type) {
    return switch (type.getUnit()) {
      case SECOND, MILLISECOND -> 32;
      case MICROSECOND, NANOSECOND -> 64;
    };
  }

  private static boolean isIntegerWidth(int bits) {
    return bits == 8 || bits == 16 || bits == 32 || bits == 64;
  }

  private static @Nullable DictionaryEncoding dictionary(
      org.apache.arrow.flatbuf.@Nullable DictionaryEncoding table) {
    if (table == null) {
      return null;
    }
    var index = table.indexType();
    ArrowType.Int type =
        index == null
            ? new ArrowType.Int(32, true)
            : new ArrowType.Int(index.bitWidth(), index.isSigned());
    checkArgument(isIntegerWidth(type.getBitWidth()));
    return new DictionaryEncoding(table.id(), table.isOrdered(), type);
  }

  private Map<String, String> metadata(KeyValue.Vector entries, int count) {
    Map<String, String> metadata = new HashMap<>();
    for (int i = 0; i < count; i++) {
      KeyValue entry = entries.get(i);
      metadata.put(text(entry.keyAsByteBuffer()), text(entry.valueAsByteBuffer()));
    }
    return metadata;
  }

  private String text(@Nullable ByteBuffer bytes) {
    charge(TEXT_COST + (bytes == null ? 0 : bytes.remaining()));
    return bytes == null
        ? ""
        : new String(
            bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining(), UTF_8);
  }

  private void charge(int cost) {
    allowance -= cost;
    checkArgument(allowance >= 0);
  }
}
