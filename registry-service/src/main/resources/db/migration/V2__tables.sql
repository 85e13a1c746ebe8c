-- For a table: its newest commit, and its URL unless it is in Sediment's own storage.
ALTER TABLE entries
  ADD lance_version bigint NOT NULL DEFAULT 0,
  ADD row_count     bigint NOT NULL DEFAULT 0,
  ADD table_url     text;

-- A version's first commit made it. Any further ones hold the same rows, better arranged.
CREATE TABLE table_commits (
  entry         text COLLATE "C",
  version       bigint,
  lance_version bigint,
  row_count     bigint NOT NULL,
  committed_at  bigint NOT NULL,
  PRIMARY KEY (entry, version, lance_version)
);
