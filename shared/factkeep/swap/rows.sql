-- name: reserve_keys
SELECT array_agg(nextval(%(sequence)s::regclass)) FROM generate_series(1, %(count)s::integer);

-- name: copy_texts
COPY texts (key, store_key, hash, content) FROM STDIN;

-- name: taken_ids
SELECT id FROM memories WHERE id = ANY(%(ids)b::text[]);

-- name: copy_memories
COPY memories (
    key, id, alias, store_key, text_key, identifier, source, source_type, source_id, importance, tags, metadata,
    extras, version, expires_at, invalidated_at, created_at, updated_at
) FROM STDIN;

-- name: copy_assertions
COPY assertions (id, store_key, memory_key, text_key, outcome, reason, principal_type, principal_id) FROM STDIN;
