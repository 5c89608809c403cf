-- name: lock
SELECT pg_advisory_xact_lock(hashtext('factkeep migrations'));

-- name: create_ledger
CREATE TABLE IF NOT EXISTS migrations (version integer PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now());

-- name: applied
SELECT version FROM migrations;

-- name: record
INSERT INTO migrations (version) VALUES (%(version)s);
