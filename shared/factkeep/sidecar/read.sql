-- name: by_id_or_alias
-- The alias comes first: a file snapshotted from another store carries ids that are still in use there.
SELECT id, extras -> 'provenance' AS provenance FROM memories
WHERE id = %(name)s OR (alias = %(name)s AND store_key = %(store_key)s)
ORDER BY store_key = %(store_key)s DESC, id = %(name)s DESC
LIMIT 1;
