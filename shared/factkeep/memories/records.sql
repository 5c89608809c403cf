-- statement_timestamp(), not now(): a transaction may have waited for the store's lock since it began.

-- name: valid
(m.invalidated_at IS NULL AND (m.expires_at IS NULL OR m.expires_at > statement_timestamp()));

-- name: select
SELECT m.key, m.store_key, m.text_key, m.id, t.content, m.identifier, m.source, m.source_type, m.source_id,
    m.importance, m.tags, m.metadata, m.expires_at, m.version, m.created_at, m.updated_at,
    coalesce(m.invalidated_at, CASE WHEN m.expires_at <= statement_timestamp() THEN m.expires_at END) AS invalidated_at,
    (SELECT id FROM stores WHERE key = m.store_key) AS memory_store_id,
    (SELECT id FROM memories WHERE key = m.superseded_by_key) AS superseded_by_memory_id
FROM memories m LEFT JOIN texts t ON t.key = m.text_key;

-- name: by_id
WHERE m.id = %(id)s;

-- name: by_keys
WHERE m.key = ANY(%(keys)s::bigint[]);

-- name: twin
-- OFFSET 0 pins the plan to the text's few memories; by identifier it could walk the whole store.
WHERE m.key = (
    SELECT min(m.key)
    FROM (SELECT * FROM memories WHERE text_key = %(text_key)s AND identifier = %(identifier)s OFFSET 0) m
    WHERE {valid} AND {visible}
);

-- name: insert
INSERT INTO memories (
    id, store_key, text_key, identifier, source, source_type, source_id, importance, tags, metadata,
    expires_at, created_at, updated_at
) VALUES (
    %(id)s, %(store_key)s, %(text_key)s, %(identifier)s, %(source)s, %(source_type)s, %(source_id)s, %(importance)s,
    %(tags)s, %(metadata)s,
    statement_timestamp() + make_interval(secs => %(ttl_seconds)s), statement_timestamp(), statement_timestamp()
)
RETURNING *;

-- name: restate
UPDATE memories
SET source = %(source)s, importance = %(importance)s, tags = %(tags)s::text::jsonb, metadata = %(metadata)s::text::json,
    expires_at = statement_timestamp() + make_interval(secs => %(ttl_seconds)s),
    version = version + 1, updated_at = statement_timestamp()
WHERE key = %(key)s
    AND (source, importance, tags, metadata::text, expires_at) IS DISTINCT FROM (
        %(source)s, %(importance)s, %(tags)s::text::jsonb, %(metadata)s::text,
        statement_timestamp() + make_interval(secs => %(ttl_seconds)s)
    );

-- name: keep_at_least
UPDATE memories SET expires_at = statement_timestamp() + make_interval(secs => %(ttl_seconds)s)
WHERE key = %(key)s
    AND expires_at < coalesce(statement_timestamp() + make_interval(secs => %(ttl_seconds)s), 'infinity');

-- name: save
UPDATE memories
SET text_key = %(text_key)s, tags = %(tags)s, metadata = %(metadata)s, version = %(version)s,
    updated_at = statement_timestamp()
WHERE key = %(key)s;

-- name: retire
UPDATE memories
SET invalidated_at = statement_timestamp(), updated_at = statement_timestamp(), superseded_by_key = %(successor_key)s,
    version = version + (%(successor_key)s::bigint IS NULL)::integer
WHERE key = %(key)s;

-- name: forget_successor
UPDATE memories SET superseded_by_key = NULL WHERE superseded_by_key = %(key)s;

-- name: delete
DELETE FROM memories WHERE key = %(key)s;
