-- name: add
UPDATE projects SET storage_bytes_used = storage_bytes_used + %(bytes)s WHERE key = %(key)s
RETURNING id, storage_bytes_limit, storage_bytes_used;

-- name: add_if_room
UPDATE projects SET storage_bytes_used = storage_bytes_used + %(bytes)s
WHERE key = %(key)s AND (storage_bytes_limit IS NULL OR storage_bytes_used + %(bytes)s <= storage_bytes_limit);

-- name: usage
SELECT id, storage_bytes_limit, storage_bytes_used FROM projects WHERE key = %(key)s;
