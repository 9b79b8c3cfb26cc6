-- The chain. Rows are only ever added. A purge replaces a body with its digest.
CREATE TABLE entries (
    seq BIGINT PRIMARY KEY,
    run TEXT NOT NULL,
    body TEXT NOT NULL,
    previous TEXT NOT NULL,
    signature TEXT NOT NULL
);
CREATE INDEX entries_by_run ON entries (run, seq);

-- An index of the chain. An audit works every column out again.
CREATE TABLE runs (
    id TEXT PRIMARY KEY,
    tool TEXT NOT NULL,
    tool_id TEXT NOT NULL,
    owner TEXT NOT NULL,
    status TEXT NOT NULL,
    steps BIGINT NOT NULL,
    -- Microseconds since 1970.
    started_at BIGINT NOT NULL,
    -- The seq of those entries, or 0.
    start_entry BIGINT NOT NULL,
    end_entry BIGINT NOT NULL
);
CREATE INDEX runs_by_time ON runs (started_at, start_entry);
CREATE INDEX runs_by_status ON runs (status, started_at, start_entry);

-- Which runs show which screenshot, so that a purge leaves those that another run shares.
CREATE TABLE pictures (
    run TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    PRIMARY KEY (run, sha256)
);
CREATE INDEX pictures_by_hash ON pictures (sha256);
