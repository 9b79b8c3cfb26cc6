-- How each tool identifies its rows on a site.
CREATE TABLE identities (
    tool_id TEXT NOT NULL,
    site TEXT NOT NULL,
    key_names TEXT NOT NULL,
    path TEXT NOT NULL,
    instructions_digest TEXT NOT NULL,
    -- 1 once its user has chosen to leave another id's history behind.
    fresh BIGINT NOT NULL,
    PRIMARY KEY (tool_id, site)
);

-- The claims on one key form a stack. The highest layer counts, and deleting it uncovers the last.
CREATE TABLE claims (
    tool_id TEXT NOT NULL,
    site TEXT NOT NULL,
    -- 0 while in use. A fresh start moves a tool's claims to a new shelf.
    shelf BIGINT NOT NULL,
    row_key TEXT NOT NULL,
    layer BIGINT NOT NULL,
    run TEXT NOT NULL,
    owner TEXT NOT NULL,
    -- open, unknown or filed
    state TEXT NOT NULL,
    digests TEXT NOT NULL,
    outputs TEXT NOT NULL,
    -- Microseconds since 1970.
    claimed_at BIGINT NOT NULL,
    PRIMARY KEY (tool_id, site, shelf, row_key, layer)
);
CREATE INDEX claims_by_run ON claims (run);
CREATE INDEX claims_by_owner ON claims (owner);
