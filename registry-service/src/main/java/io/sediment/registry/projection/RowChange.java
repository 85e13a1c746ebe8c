package io.sediment.registry.projection;

/**
 * A statement that events lead to. The rows of each run together, and the statements run in this
 * order, which inserts a row before anything updates it.
 */
enum RowChange {
  CREATE_ENTRY(
      """
      INSERT INTO entries (id, name, kind, settings, created_at, updated_at, created_sequence)
      VALUES (?, ?, ?, ?, ?, ?, ?)"""),
  RENAME_ENTRY(
      "UPDATE entries SET name = ?, updated_at = greatest(updated_at + 1, ?) WHERE id = ?"),
  CHANGE_SETTINGS(
      "UPDATE entries SET settings = ?, updated_at = greatest(updated_at + 1, ?) WHERE id = ?"),
  COMMIT_VERSION(
      """
      UPDATE entries SET version = ?, segments = ?, layers = ?, size_bytes = ?,
        updated_at = greatest(updated_at + 1, ?)
      WHERE id = ?"""),
  PLACE_TABLE("UPDATE entries SET table_url = ? WHERE id = ?"),
  ADD_TABLE_COMMIT(
      """
      INSERT INTO table_commits (entry, version, lance_version, row_count, committed_at)
      VALUES (?, ?, ?, ?, ?)"""),
  ADVANCE_TABLE(
      """
      UPDATE entries SET version = ?, lance_version = ?, row_count = ?, size_bytes = ?,
        updated_at = CASE version WHEN ? THEN updated_at ELSE greatest(updated_at + 1, ?) END
      WHERE id = ?"""),
  DELETE_ENTRY("UPDATE entries SET deleted_sequence = ? WHERE id = ?"),
  DEFINE_COLUMN("INSERT INTO columns (id, definition) VALUES (?, ?)"),
  DEFINE_SCHEMA("INSERT INTO schemas (id, definition) VALUES (?, ?)"),
  ADD_LAYER(
      "INSERT INTO layers (id, entry, added_version, registered_at, layer) VALUES (?, ?, ?, ?, ?)"),
  REMOVE_LAYER("UPDATE layers SET removed_version = ? WHERE id = ?"),
  ADD_PACK(
      "INSERT INTO packs (key, size_bytes, stored_in) VALUES (?, ?, ?) ON CONFLICT DO NOTHING"),
  MOVE_PACK("UPDATE packs SET stored_in = ?, stored_at = stored_at + ? WHERE stored_in = ?"),
  CHANGE_PROPERTIES(
      "INSERT INTO segment_properties (entry, segment, version, object) VALUES (?, ?, ?, ?)"),
  GRANT_UPLOAD("INSERT INTO grants (token_hash, definition) VALUES (?, ?)"),
  COMPLETE_UPLOAD(
      """
      INSERT INTO uploads (location, key, size_bytes, sha256) VALUES (?, ?, ?, ?)
      ON CONFLICT DO NOTHING"""),
  SET_WATCH(
      """
      INSERT INTO watches (id, entry, definition) VALUES (?, ?, ?)
      ON CONFLICT (id) DO UPDATE SET entry = excluded.entry, definition = excluded.definition"""),
  ADD_REPORT(
      "INSERT INTO requests (id, sequence, registered, failed, report) VALUES (?, ?, ?, ?, ?)");

  final String sql;

  RowChange(String sql) {
    this.sql = sql;
  }
}
