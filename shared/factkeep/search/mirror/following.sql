-- name: keys
SELECT coalesce(array_agg(key ORDER BY key), '{}') AS keys FROM (
    SELECT key FROM memories WHERE store_key = %(store_key)s AND invalidated_at IS NULL LIMIT %(most)s::bigint
) unretired;

-- name: revision
SELECT coalesce((
    SELECT revision FROM search_changes WHERE store_key = %(store_key)s::bigint ORDER BY revision DESC LIMIT 1
), 0) AS revision;

-- name: rows
-- One row in all, so that it has the revision even if no memory is left. The hashes are table.py's labels,
-- and `packed` has the order of following.py's `_SENT`.
SELECT ({revision}) AS revision, string_agg(packed, '') AS rows, array_agg(vector) AS vectors, array_agg(tags) AS tags,
       array_agg(record) AS records
FROM (
    SELECT int8send(m.key) || int8send(m.text_key) || int8send(m.thread) || float8send(m.importance)
               || float8send(date_part('epoch', m.updated_at)) || int8send(t.speaker) || boolsend(t.asks)
               || int2send(coalesce(v.parts, 0::smallint))
               || float8send(date_part('epoch', coalesce(m.expires_at, 'infinity')))
               || substr(sha256(convert_to(m.identifier, 'UTF8')), 1, 8) AS packed,
           halfvec_send(v.embedding) AS vector,
           (
               SELECT string_agg(substr(sha256(convert_to(tag, 'UTF8') || '\x00' || convert_to(value, 'UTF8')), 1, 8), '')
               FROM jsonb_each_text(m.tags) AS tags (tag, value)
           ) AS tags,
           (
               SELECT record FROM (
                   SELECT convert_to(
                       json_build_array(m.id, m.identifier, m.tags, content, m.created_at, m.updated_at)::text, 'UTF8'
                   ) AS record
                   FROM texts WHERE key = m.text_key AND octet_length(content) <= 2048 AND coalesce(v.part, 0) = 0 OFFSET 0
               ) short
               WHERE length(record) <= 2048
           ) AS record
    FROM unnest((SELECT %(keys)s::bigint[])) WITH ORDINALITY AS wanted (key, position)
    CROSS JOIN LATERAL (SELECT * FROM memories WHERE key = wanted.key OFFSET 0) m
    CROSS JOIN LATERAL (SELECT speaker, asks FROM search_texts WHERE text_key = m.text_key OFFSET 0) t
    LEFT JOIN LATERAL (SELECT part, parts, embedding FROM search_vectors WHERE text_key = m.text_key ORDER BY part) v ON true
    WHERE m.invalidated_at IS NULL
    ORDER BY wanted.position
    LIMIT (SELECT %(most)s::bigint)
) windows;
