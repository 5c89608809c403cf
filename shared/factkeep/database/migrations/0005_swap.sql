-- What hydrating needs: for restoring a backup, and for the inbox.

-- A reference to a memory that a later batch of the file may bring. A hydrate resolves them when it has loaded all.
CREATE TABLE pending_links (
    store_key bigint NOT NULL REFERENCES stores ON DELETE CASCADE,
    key bigint GENERATED ALWAYS AS IDENTITY,
    memory_key bigint,  -- a memory that awaits its successor, or
    assertion_key bigint,  -- an assertion that awaits the memory it superseded
    wanted_id text COLLATE "C" NOT NULL,
    PRIMARY KEY (store_key, key)
);

-- A restore passes over the assertions that a store has. Those it writes get negative keys: see swap/history.py.
CREATE INDEX assertions_by_id ON assertions (id COLLATE "C", store_key);

-- S3 does not say who asked for an upload URL, so the inbox path names a row here, and the hydrate gets those rights.
CREATE TABLE inbox_uploaders (
    id text PRIMARY KEY,
    key_id text NOT NULL REFERENCES api_keys (id) ON DELETE CASCADE,
    caller json NOT NULL
);
