-- name: find
SELECT key FROM texts WHERE store_key = %(store_key)s AND hash = %(hash)s;

-- name: store
WITH added AS (
    INSERT INTO texts (store_key, hash, content) VALUES (%(store_key)s, %(hash)s, %(content)s)
    ON CONFLICT (store_key, hash) DO NOTHING
    RETURNING key, octet_length(content) AS added_bytes
)
SELECT key, added_bytes FROM added
UNION ALL
SELECT key, 0 FROM texts WHERE store_key = %(store_key)s AND hash = %(hash)s;

-- name: held_by_unretired
SELECT coalesce(bool_or(invalidated_at IS NULL), false) FROM memories WHERE text_key = %(key)s;

-- name: drop_if_unused
WITH dropped AS (
    DELETE FROM texts
    WHERE key = %(key)s
        AND NOT EXISTS (SELECT FROM memories WHERE text_key = %(key)s)
        AND NOT EXISTS (SELECT FROM assertions WHERE text_key = %(key)s)
    RETURNING octet_length(content) AS bytes
)
SELECT coalesce(sum(bytes), 0) FROM dropped;

-- name: erase
WITH erased AS (
    DELETE FROM texts t
    WHERE key = ANY(%(keys)s::bigint[]) AND NOT EXISTS (SELECT FROM memories WHERE text_key = t.key OFFSET 0)
    RETURNING key, octet_length(content) AS bytes
), blanked AS (
    UPDATE assertions SET text_key = NULL WHERE text_key = ANY(ARRAY(SELECT key FROM erased))
)
SELECT coalesce(sum(bytes), 0) FROM erased;
