-- name: add
UPDATE projects SET storage_bytes_used = storage_bytes_used + %(bytes)s WHERE key = %(key)s
RETURNING id, storage_bytes_limit, storage_bytes_used;

-- name: usage
SELECT id, storage_bytes_limit, storage_bytes_used FROM projects WHERE key = %(key)s;
