-- Keeps the keys of keyed readings in generations. Generation 0 is the table reading_keys.

-- The generation that takes new keys.
ALTER TABLE ${prefix}ledger ADD COLUMN key_generation INT NOT NULL DEFAULT 0;

-- The generation in four bytes, big-endian, and then the hash.
CREATE TABLE ${prefix}later_keys (
    key_hash BLOB NOT NULL PRIMARY KEY
) WITHOUT ROWID;

-- The generations that take no more keys. A filter is used once all its parts are built. The stamp is random, and changes
-- with those parts.
CREATE TABLE ${prefix}key_generations (
    generation  INT    NOT NULL PRIMARY KEY,
    part_count  INT    NOT NULL,
    parts_built INT    NOT NULL,
    stamp       BIGINT NOT NULL
);

-- A Bloom filter for each of a generation's equal ranges of hashes.
CREATE TABLE ${prefix}key_filters (
    generation INT  NOT NULL,
    part       INT  NOT NULL,
    bits       BLOB NOT NULL,
    PRIMARY KEY (generation, part)
);
