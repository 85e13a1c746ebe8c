package io.sediment.sql;

import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;

/** Lends things that are slow to open, each to one borrower at a time. */
final class Pool<T> implements AutoCloseable {
  interface Opener<T> {
    T open() throws SQLException;
  }

  private final Opener<T> opener;
  private final Consumer<T> closer;
  private final Deque<T> idle = new ArrayDeque<>();
  private boolean closed;

  Pool(Opener<T> opener, Consumer<T> closer) {
    this.opener = opener;
    this.closer = closer;
  }

  T take() throws SQLException {
    synchronized (this) {
      if (!idle.isEmpty()) {
        return idle.pop();
      }
    }
    return opener.open();
  }

  synchronized void giveBack(T borrowed) {
    if (closed) {
      closer.accept(borrowed);
    } else {
      idle.push(borrowed);
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    idle.forEach(closer);
    idle.clear();
  }
}
