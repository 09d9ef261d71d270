-- Paths are BLOBs, because a file name need not be valid text.

CREATE TABLE file (
    id          INTEGER PRIMARY KEY,
    path        BLOB UNIQUE,    -- NULL once another photo has taken the name.
    former_path BLOB,           -- Where it was before its last move.
    content     TEXT,           -- Fingerprints; NULL if the file has never been readable.
    ending      TEXT,
    taken       TEXT
);
CREATE INDEX file_by_content ON file (content);

CREATE TABLE tag (
    id   INTEGER PRIMARY KEY,
    key  TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL          -- As first typed.
);

-- The user gave this photo a complete list of tags.
CREATE TABLE answer (
    file_id  INTEGER PRIMARY KEY REFERENCES file,
    position INTEGER NOT NULL,  -- Orders all answers in time.
    prompted INTEGER NOT NULL   -- Whether guesses were on show.
);

CREATE TABLE decision (
    file_id  INTEGER NOT NULL REFERENCES file,
    tag_id   INTEGER NOT NULL REFERENCES tag,
    applies  INTEGER NOT NULL,
    exported INTEGER NOT NULL DEFAULT 0,
    UNIQUE (file_id, tag_id)
);

CREATE TABLE album (
    id        INTEGER PRIMARY KEY,
    folder    BLOB NOT NULL UNIQUE,
    engine    TEXT,             -- NULL for the default, and so is target.
    target    REAL,
    opened_at REAL NOT NULL,
    photos    INTEGER,          -- The last status, for the list of recent albums.
    answered  INTEGER,
    f1        REAL
);

CREATE TABLE exemplar (
    album_id INTEGER NOT NULL REFERENCES album ON DELETE CASCADE,
    round    INTEGER NOT NULL,
    file_id  INTEGER NOT NULL REFERENCES file,
    shelved  INTEGER NOT NULL,  -- Chosen, but left out when the round was made smaller.
    UNIQUE (album_id, round, file_id)
);

CREATE TABLE export (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    album_id INTEGER NOT NULL REFERENCES album ON DELETE CASCADE
);

CREATE TABLE exported_sidecar (
    export_id    INTEGER NOT NULL REFERENCES export ON DELETE CASCADE,
    name         BLOB NOT NULL, -- Below the album's folder.
    before       BLOB,          -- Compressed with zlib; NULL if the export created the file.
    after_sha256 BLOB NOT NULL,
    UNIQUE (export_id, name)
);
