-- name: memories
SELECT m.key, m.id, m.store_key, m.identifier, m.tags, m.created_at, m.updated_at,
       (SELECT content FROM texts WHERE key = m.text_key)
FROM unnest(%(keys)s::bigint[]) WITH ORDINALITY AS wanted (key, position),
     LATERAL (SELECT * FROM memories WHERE key = wanted.key OFFSET 0) m
ORDER BY wanted.position;
