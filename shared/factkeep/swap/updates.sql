-- name: annotate
UPDATE memories SET metadata = %(metadata)s, version = version + 1, updated_at = statement_timestamp()
WHERE key = %(key)s;

-- name: unretired
SELECT key FROM memories WHERE key = ANY(%(keys)s::bigint[]) AND invalidated_at IS NULL;

-- name: retire
UPDATE memories
SET invalidated_at = %(invalidated_at)s, updated_at = greatest(updated_at, %(updated_at)s),
    version = greatest(version, %(version)s)
WHERE key = %(key)s;
