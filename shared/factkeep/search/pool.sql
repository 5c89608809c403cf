-- name: members
WITH runs AS (
    SELECT near.*, lag(near.key) OVER (PARTITION BY seed.key ORDER BY near.key) AS previous_key
    FROM (SELECT key, thread FROM memories WHERE key = ANY(%(leading)s::bigint[]) OFFSET 0) seed, LATERAL (
        -- Written as ranges, so that only the index on threads has this order.
        (
            SELECT * FROM memories
            WHERE (thread, key) < (seed.thread, seed.key) AND thread >= seed.thread AND invalidated_at IS NULL
            ORDER BY thread DESC, key DESC LIMIT {reach}
        ) UNION ALL (
            SELECT * FROM memories
            WHERE (thread, key) >= (seed.thread, seed.key) AND thread <= seed.thread AND invalidated_at IS NULL
            ORDER BY thread, key LIMIT {reach} + 1
        )
    ) near
    UNION ALL
    SELECT *, NULL FROM (SELECT * FROM memories WHERE key = ANY(%(others)s::bigint[]) OFFSET 0) others
), members AS (
    SELECT DISTINCT ON (thread, key) key, previous_key, text_key, thread, importance, updated_at
    FROM runs m
    WHERE {in_scope}
    ORDER BY thread, key, previous_key NULLS LAST
)
SELECT m.key, coalesce(m.previous_key, 0), m.text_key, m.thread, m.importance,
       date_part('epoch', now() - m.updated_at) / 86400, t.speaker, t.asks,
       (
           -- Even one row is slow to sort, and nearly every text has one window.
           SELECT halfvec_send(CASE WHEN parts = 1 THEN embedding ELSE (
               SELECT embedding FROM search_vectors WHERE text_key = m.text_key
               ORDER BY embedding <#> %(vector)s::halfvec, part LIMIT 1
           ) END)
           FROM search_vectors
           WHERE text_key = m.text_key AND part = 0 AND space_key + 0 = ANY(%(space_keys)s::bigint[])
       )
FROM members m, LATERAL (SELECT speaker, asks FROM search_texts WHERE text_key = m.text_key OFFSET 0) t
ORDER BY m.thread, m.key;

-- name: memories
SELECT m.key, m.id, m.store_key, m.identifier, m.tags, m.created_at, m.updated_at,
       (SELECT content FROM texts WHERE key = m.text_key)
FROM unnest(%(keys)s::bigint[]) WITH ORDINALITY AS wanted (key, position),
     LATERAL (SELECT * FROM memories WHERE key = wanted.key OFFSET 0) m
ORDER BY wanted.position;
