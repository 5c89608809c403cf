-- name: oldest
SELECT oldest.*, (SELECT content FROM texts WHERE key = oldest.text_key)
FROM (
    SELECT first.*
    FROM unnest(%(store_keys)s::bigint[]) AS s (key), LATERAL (
        SELECT m.key, m.id, m.store_key, m.text_key, m.identifier, m.tags, m.created_at, m.updated_at
        FROM (SELECT * FROM memories WHERE store_key = s.key ORDER BY created_at, key OFFSET 0) m
        WHERE {in_scope}
        LIMIT %(count)s
    ) first
    ORDER BY created_at, key
    LIMIT %(count)s
) oldest
ORDER BY created_at, key;
