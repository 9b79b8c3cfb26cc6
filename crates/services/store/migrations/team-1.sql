-- Ids sort by age, so the primary keys serve every list.
CREATE TABLE records (
    kind TEXT NOT NULL,
    id TEXT NOT NULL,
    -- A second name that no other record of its kind has.
    alias TEXT,
    -- The rows that it has in `tags`, as JSON.
    tags TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (kind, id)
);
CREATE UNIQUE INDEX records_by_alias ON records (kind, alias) WHERE alias IS NOT NULL;

CREATE TABLE tags (
    kind TEXT NOT NULL,
    tag TEXT NOT NULL,
    id TEXT NOT NULL,
    PRIMARY KEY (kind, tag, id)
);

-- Apart from the bodies, so that a search reads little.
CREATE TABLE words (
    kind TEXT NOT NULL,
    id TEXT NOT NULL,
    words TEXT NOT NULL,
    PRIMARY KEY (kind, id)
);
CREATE INDEX words_in_order ON words (kind, id, words);
