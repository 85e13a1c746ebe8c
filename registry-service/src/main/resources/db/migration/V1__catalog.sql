-- A projection of sediment.events: empty these tables, and the events fill them again.
-- Times are nanoseconds since the epoch. A bytea that is not an id is an Avro value (StoredValues).

CREATE TABLE progress (
  next_offset bigint NOT NULL,
  sequence    bigint NOT NULL
);
INSERT INTO progress VALUES (0, 0);

CREATE TABLE requests (
  id       text COLLATE "C" PRIMARY KEY,
  sequence bigint NOT NULL,
  registered integer NOT NULL,
  failed   boolean NOT NULL,
  report   bytea NOT NULL
);
-- A report is read once, at once: compressing it would only delay the caller.
ALTER TABLE requests ALTER report SET STORAGE EXTERNAL;

CREATE TABLE entries (
  id               text COLLATE "C" PRIMARY KEY,
  name             text COLLATE "C" NOT NULL,
  kind             text NOT NULL,
  settings         bytea NOT NULL,
  version          bigint NOT NULL DEFAULT 0,
  segments         bigint NOT NULL DEFAULT 0,
  layers           bigint NOT NULL DEFAULT 0,
  size_bytes       bigint NOT NULL DEFAULT 0,
  created_at       bigint NOT NULL,
  updated_at       bigint NOT NULL,
  created_sequence bigint NOT NULL,
  deleted_sequence bigint
);
-- Not unique: the registry sees to that, and one commit here may free a name and take it again.
CREATE INDEX entries_by_name ON entries (name) WHERE deleted_sequence IS NULL;
CREATE INDEX entries_by_change ON entries (coalesce(deleted_sequence, created_sequence));

CREATE TABLE columns (
  id         bytea PRIMARY KEY,
  definition bytea NOT NULL
);

CREATE TABLE schemas (
  id         bytea PRIMARY KEY,
  definition bytea NOT NULL
);

-- A layer is in the versions from added_version up to, but not including, removed_version.
CREATE TABLE layers (
  id              bigint PRIMARY KEY,
  entry           text COLLATE "C" NOT NULL,
  added_version   bigint NOT NULL,
  removed_version bigint,
  registered_at   bigint NOT NULL,
  layer           bytea NOT NULL
);
CREATE INDEX layers_by_addition ON layers (entry, added_version);
CREATE INDEX layers_by_removal ON layers (entry, removed_version) WHERE removed_version IS NOT NULL;

-- A pack is stored in itself until it is merged into another.
CREATE TABLE packs (
  key        text COLLATE "C" PRIMARY KEY,
  size_bytes bigint NOT NULL,
  stored_in  text COLLATE "C" NOT NULL,
  stored_at  bigint NOT NULL DEFAULT 0
);
CREATE INDEX packs_by_place ON packs (stored_in);
CREATE INDEX packs_unmerged ON packs (size_bytes) WHERE stored_in = key;

-- The newest row up to a version holds; a null object is a deletion.
CREATE TABLE segment_properties (
  entry   text COLLATE "C" NOT NULL,
  segment text COLLATE "C" NOT NULL,
  version bigint NOT NULL,
  object  bytea
);
-- By hash, since a long segment id would not fit in an index.
CREATE INDEX segment_properties_by_segment ON segment_properties (entry, md5(segment), version);

CREATE TABLE grants (
  token_hash text COLLATE "C" PRIMARY KEY,
  definition bytea NOT NULL
);

CREATE TABLE uploads (
  location   text COLLATE "C",
  key        text COLLATE "C",
  size_bytes bigint NOT NULL,
  sha256     text,
  PRIMARY KEY (location, key)
);

-- A stopped watch has no entry and no definition.
CREATE TABLE watches (
  id         text COLLATE "C" PRIMARY KEY,
  entry      text COLLATE "C",
  definition bytea
);
