-- What a home's folder holds beside its databases, for a home in PostgreSQL.

-- The processes that are alive, and the dead whose runs are not yet ended.
CREATE TABLE owners (
    id TEXT PRIMARY KEY
);

-- An owner is alive for exactly as long as it has a row here.
CREATE TABLE leases (
    owner TEXT PRIMARY KEY,
    -- Microseconds since 1970, by the database's clock.
    renewed_at BIGINT NOT NULL
);

CREATE TABLE locks (
    name TEXT PRIMARY KEY,
    owner TEXT NOT NULL REFERENCES leases ON DELETE CASCADE,
    -- Tells one holding from the next.
    token TEXT NOT NULL
);

-- One row. Whoever adds to the chain locks it.
CREATE TABLE seal (
    id BIGINT PRIMARY KEY,
    line TEXT NOT NULL
);

-- Recipes and encrypted secrets, under their paths in a home's folder.
CREATE TABLE files (
    name TEXT PRIMARY KEY,
    body TEXT NOT NULL
);

-- PostgreSQL refuses long values in an index.
DROP INDEX words_in_order;
