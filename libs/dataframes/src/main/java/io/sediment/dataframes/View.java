package io.sediment.dataframes;

import com.google.common.collect.Lists;
import io.sediment.rows.DataException;
import io.sediment.rows.Suggestions;
import io.sediment.rrd.EntityPath;
import io.sediment.rrd.Sorbet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** The columns that a query selects from a dataset, and the entities whose clears reach them. */
final class View {
  /** The position that stands for an entity's clears, which are no column. */
  static final int CLEARS = -1;

  /**
   * A selected entity.
   *
   * @param columns positions among the view's components, by the component's name
   * @param columnsBelow those of its descendants, if it has clears in any segment
   */
  record Entity(Map<String, Integer> columns, List<Integer> columnsBelow) {}

  private final List<Field> indexes;
  private final List<Field> components = new ArrayList<>();
  private final List<String> componentNames = new ArrayList<>();
  private final Map<String, Entity> entities = new HashMap<>();

  View(Schema dataset, FrameQuery query) {
    DatasetColumns all = DatasetColumns.of(dataset);
    indexes = all.indexes();
    checkIndex(query.index());
    Set<EntityPath> selected = new EntityFilter(query.contents()).select(all.components().keySet());
    // In the dataset's order, an entity comes before its descendants.
    all.components()
        .forEach(
            (path, fields) -> {
              if (selected.contains(path)) {
                add(path, fields, query);
              }
            });
  }

  List<Field> indexes() {
    return indexes;
  }

  List<Field> components() {
    return components;
  }

  String componentName(int column) {
    return componentNames.get(column);
  }

  /** By its canonical path. Null if it is not selected. */
  @Nullable Entity entity(String path) {
    return entities.get(path);
  }

  private void checkIndex(@Nullable String index) {
    List<String> names = Lists.transform(indexes, Field::getName);
    if (index != null && !names.contains(index)) {
      throw DataException.invalid(
          "The dataset has no index '%s'.%s", index, Suggestions.nearest(index, names));
    }
  }

  private void add(EntityPath path, List<Field> fields, FrameQuery query) {
    var entity = new Entity(new HashMap<>(), new ArrayList<>());
    for (Field field : fields) {
      if (isShown(field, query)) {
        String name = Sorbet.component(field).getName();
        entity.columns.put(name, components.size());
        componentNames.add(name);
        components.add(field);
      }
    }
    // Without fill, Rerun's client fetches no entity that lacks a column, and so none of its
    // clears.
    if (entity.columns.isEmpty() && !query.fillLatestAt()) {
      return;
    }
    for (EntityPath above = path.parent(); above != null; above = above.parent()) {
      Entity ancestor = entities.get(above.toString());
      if (ancestor != null && ancestor.columns.containsKey(Sorbet.CLEAR)) {
        ancestor.columnsBelow.addAll(entity.columns.values());
      }
    }
    if (fields.stream().anyMatch(field -> Sorbet.flag(field, Sorbet.IS_TOMBSTONE))) {
      entity.columns.put(Sorbet.CLEAR, CLEARS);
    }
    entities.put(path.toString(), entity);
  }

  private static boolean isShown(Field field, FrameQuery query) {
    return !Sorbet.flag(field, Sorbet.IS_TOMBSTONE)
        && !Sorbet.flag(field, Sorbet.IS_EMPTY)
        && (query.index() != null || Sorbet.flag(field, Sorbet.IS_STATIC));
  }
}
