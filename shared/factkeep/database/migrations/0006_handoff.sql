-- The handoff packages that each store has taken. It holds hashes only, so deleting a brief leaves no text behind.
CREATE TABLE handoffs (
    store_key bigint NOT NULL REFERENCES stores ON DELETE CASCADE,
    package_id text COLLATE "C" NOT NULL,
    session_hash text COLLATE "C" NOT NULL,
    applied_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (store_key, package_id, session_hash)
);

CREATE INDEX memories_briefs ON memories (store_key) WHERE source = 'handoff' AND invalidated_at IS NULL;
