-- Keeps the keys of keyed readings in generations. Generation 0 is the table reading_keys.

-- The generation that takes new keys.
ALTER TABLE ${prefix}ledger ADD COLUMN IF NOT EXISTS key_generation INT NOT NULL DEFAULT 0;

-- The generation in four bytes, big-endian, and then the hash.
CREATE TABLE IF NOT EXISTS ${prefix}later_keys (
    key_hash BYTEA NOT NULL PRIMARY KEY
);

-- The generations that take no more keys. A filter is used once all its parts are built. The stamp is random, and changes
-- with those parts.
CREATE TABLE IF NOT EXISTS ${prefix}key_generations (
    generation  INT    NOT NULL PRIMARY KEY,
    part_count  INT    NOT NULL,
    parts_built INT    NOT NULL,
    stamp       BIGINT NOT NULL
);

-- A Bloom filter for each of a generation's equal ranges of hashes.
CREATE TABLE IF NOT EXISTS ${prefix}key_filters (
    generation INT   NOT NULL,
    part       INT   NOT NULL,
    bits       BYTEA NOT NULL,
    PRIMARY KEY (generation, part)
);
