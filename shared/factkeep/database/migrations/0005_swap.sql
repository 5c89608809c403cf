-- What restoring a backup needs.

-- A reference to a memory that a later batch of the file may bring. A hydrate resolves them when it has loaded all.
CREATE TABLE pending_links (
    store_key bigint NOT NULL REFERENCES stores ON DELETE CASCADE,
    key bigint GENERATED ALWAYS AS IDENTITY,
    memory_key bigint,  -- a memory that awaits its successor, or
    assertion_key bigint,  -- an assertion that awaits the memory it superseded
    wanted_id text COLLATE "C" NOT NULL,
    PRIMARY KEY (store_key, key)
);

-- Restored assertions arrive out of order. Each restore takes a range of negative keys and puts them in their old
-- order there, ahead of everything that the store has recorded itself.
CREATE SEQUENCE restores AS integer;

CREATE INDEX assertions_by_id ON assertions (id COLLATE "C", store_key);
