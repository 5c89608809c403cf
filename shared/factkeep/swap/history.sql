-- name: held
SELECT a.key, a.id, a.memory_key
FROM unnest(%(ids)b::text[]) AS wanted,
    LATERAL (SELECT * FROM assertions WHERE id COLLATE "C" = wanted OFFSET 0) a
WHERE a.store_key = %(store_key)s;

-- name: taken_keys
SELECT key FROM assertions WHERE store_key = %(store_key)s AND key = ANY(%(keys)b::bigint[]);

-- name: next_key
SELECT nextval('assertions_key_seq');

-- name: drop
DELETE FROM assertions WHERE store_key = %(store_key)s AND key = ANY(%(keys)b::bigint[]);

-- name: copy_assertions
COPY assertions (
    key, id, store_key, memory_key, text_key, outcome, similarity, declared, reason, principal_type, principal_id,
    created_at
) FROM STDIN;

-- name: copy_links
COPY pending_links (store_key, memory_key, assertion_key, wanted_id) FROM STDIN;

-- name: pending
SELECT key, memory_key, assertion_key, wanted_id FROM pending_links
WHERE store_key = %(store_key)s AND key > %(after)s
ORDER BY key LIMIT %(count)s;

-- name: link_memories
-- A successor outlives what it replaces. Holding a file to that keeps it from making a cycle.
UPDATE memories m
SET superseded_by_key = (
    SELECT key FROM memories
    WHERE key = (%(targets)b::bigint[])[array_position(%(keys)b::bigint[], m.key)]
        AND (coalesce(invalidated_at, 'infinity'), key) > (m.invalidated_at, m.key)
)
WHERE key = ANY(%(keys)b::bigint[]);

-- name: link_assertions
UPDATE assertions
SET superseded_key = (%(targets)b::bigint[])[array_position(%(keys)b::bigint[], key)]
WHERE store_key = %(store_key)s AND key = ANY(%(keys)b::bigint[]);

-- name: forget_links
DELETE FROM pending_links WHERE store_key = %(store_key)s AND key = ANY(%(keys)b::bigint[]);
