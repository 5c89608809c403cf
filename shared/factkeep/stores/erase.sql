-- name: hide
UPDATE stores SET deleted_at = now() WHERE key = %(key)s
RETURNING (SELECT coalesce(sum(octet_length(content)), 0) FROM texts WHERE store_key = %(key)s);

-- name: wait_for_writers
SELECT FROM stores WHERE key = %(key)s FOR NO KEY UPDATE;

-- name: texts
DELETE FROM texts WHERE ctid = ANY(ARRAY(SELECT ctid FROM texts WHERE store_key = %(key)s LIMIT %(rows)s));

-- name: memories
DELETE FROM memories WHERE ctid = ANY(ARRAY(SELECT ctid FROM memories WHERE store_key = %(key)s LIMIT %(rows)s));

-- name: assertions
DELETE FROM assertions WHERE ctid = ANY(ARRAY(SELECT ctid FROM assertions WHERE store_key = %(key)s LIMIT %(rows)s));

-- name: store
DELETE FROM stores WHERE key = %(key)s;
