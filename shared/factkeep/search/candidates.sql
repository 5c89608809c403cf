-- Stores differ in size by a factor of a million and statistics lag behind bulk loads, so no plan here is left to
-- estimates. A subquery that ends in OFFSET 0 or LIMIT is planned by itself and has one index to choose; LATERAL
-- fixes the order of the join; `+ 0` hides a column from its index.

-- name: identified_texts
SELECT CASE WHEN count(*) <= %(most)s::bigint THEN coalesce(array_agg(text_key), ARRAY[]::bigint[]) END AS text_keys
FROM (
    SELECT m.text_key
    FROM unnest(%(store_keys)s::bigint[]) AS s (key), LATERAL (
        -- A range in order, or a bitmap of all the identifier's memories would be built before the limit applied.
        SELECT text_key FROM memories
        WHERE CASE WHEN invalidated_at IS NULL THEN hashtextextended(identifier, store_key) END
            BETWEEN hashtextextended(%(identifier)s::text, s.key) AND hashtextextended(%(identifier)s::text, s.key)
        ORDER BY CASE WHEN invalidated_at IS NULL THEN hashtextextended(identifier, store_key) END
        LIMIT %(most)s::bigint + 1
    ) m
    LIMIT %(most)s::bigint + 1
) few;

-- name: tagged_texts
SELECT CASE WHEN count(*) <= %(most)s::bigint THEN coalesce(array_agg(text_key), ARRAY[]::bigint[]) END AS text_keys
FROM (
    SELECT m.text_key
    FROM unnest(%(store_keys)s::bigint[]) AS s (key), LATERAL (
        SELECT text_key FROM memories
        WHERE tags_in_store(store_key, tags) @> tags_in_store(s.key, %(tags)s::jsonb) AND tags IS NOT NULL
        OFFSET 0
    ) m
    LIMIT %(most)s::bigint + 1
) few;

-- name: nearest
SELECT m.key AS memory_key, m.text_key, -v.distance AS similarity, v.parts
FROM ({vectors} OFFSET 0) v,
     LATERAL (SELECT * FROM memories WHERE text_key = v.text_key ORDER BY key + 0 DESC OFFSET 0) m
WHERE {in_scope}
ORDER BY v.distance
LIMIT %(count)s::bigint;

-- name: walk_and_queue
-- The queue adds what beats the walk's worst. A short walk gives nothing, which tells the caller to scan instead.
WITH walked AS ({walk})
SELECT * FROM (SELECT * FROM walked UNION ALL ({queue})) found
WHERE (SELECT count(*) FROM walked) = %(count)s::bigint;

-- name: of_spaces
SELECT text_key, parts, embedding <#> %(vector)s::halfvec AS distance
FROM search_vectors
WHERE space_key = ANY(%(space_keys)s::bigint[])
ORDER BY distance

-- name: of_texts
SELECT text_key, parts, embedding <#> %(vector)s::halfvec AS distance
FROM search_vectors
WHERE text_key = ANY(%(text_keys)s::bigint[]) AND space_key + 0 = ANY(%(space_keys)s::bigint[])
ORDER BY distance

-- name: of_graph
SELECT text_key, parts, embedding::halfvec({dimensions}) <#> %(vector)s::halfvec AS distance
FROM search_vectors
WHERE space_key + 0 = {space_key} AND NOT queued
ORDER BY distance

-- name: of_queue
SELECT text_key, parts, embedding <#> %(vector)s::halfvec AS distance
FROM search_vectors
WHERE space_key + 0 = {space_key} AND queued AND embedding <#> %(vector)s::halfvec <= (SELECT -min(similarity) FROM walked)
ORDER BY distance

-- name: holding
SELECT m.key AS memory_key, m.text_key
FROM unnest(%(text_keys)s::bigint[]) WITH ORDINALITY AS t (key, position),
     LATERAL (SELECT * FROM memories WHERE text_key = t.key ORDER BY key + 0 DESC OFFSET 0) m
WHERE {in_scope}
ORDER BY t.position
LIMIT %(count)s::bigint;

-- name: most_important
SELECT key AS memory_key, text_key FROM ({memories}) m ORDER BY importance DESC, key DESC LIMIT %(count)s::bigint;

-- name: newest_of_stores
SELECT newest.*
FROM unnest(%(store_keys)s::bigint[]) AS s (key), LATERAL (
    SELECT m.key, m.text_key, m.importance
    FROM (SELECT * FROM memories WHERE store_key = s.key ORDER BY created_at DESC, key DESC OFFSET 0) m
    WHERE {in_scope}
    LIMIT 2000
) newest

-- name: memories_of_texts
SELECT m.key, m.text_key, m.importance
FROM (SELECT * FROM memories WHERE text_key = ANY(%(text_keys)s::bigint[]) OFFSET 0) m
WHERE {in_scope}
