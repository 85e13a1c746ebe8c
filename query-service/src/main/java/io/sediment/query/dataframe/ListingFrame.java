package io.sediment.query.dataframe;

import com.google.common.collect.Iterators;
import io.sediment.dataframes.Frame;
import io.sediment.dataframes.Narrowing;
import io.sediment.query.arrow.Table;
import io.sediment.query.dataset.DatasetImage;
import io.sediment.query.dataset.Listing;
import io.sediment.query.dataset.ListingRow;
import io.sediment.query.dataset.Listings;
import io.sediment.query.dataset.Segment;
import io.sediment.rows.Rows;
import io.sediment.rows.Streams;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** One of the tables that describe a dataset. */
record ListingFrame(
    Listings listings, DatasetImage dataset, Listing listing, Table<ListingRow> table)
    implements Frame {
  @Override
  public Schema schema() {
    return table.schema();
  }

  @Override
  public @Nullable String index() {
    return null;
  }

  @Override
  public Rows read(Narrowing narrowing) {
    Table<ListingRow> narrowed =
        new Table<>(narrowing.positionsIn(schema()).stream().map(table.columns()::get).toList());
    Collection<Segment> segments =
        narrowing.segments() == null ? dataset.segments() : dataset.segments(narrowing.segments());
    return Streams.concat(
        narrowed.schema(),
        Iterators.<Supplier<List<ListingRow>>, Supplier<Rows>>transform(
            listings.batches(segments, listing, narrowed).iterator(),
            rows -> () -> Streams.of(narrowed.root(rows.get()))));
  }
}
