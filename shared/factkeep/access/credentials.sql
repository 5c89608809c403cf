-- name: by_secret
SELECT k.*, p.id AS project_id, (SELECT max(version) FROM migrations) AS schema_version
FROM api_keys k JOIN projects p ON p.key = k.project_key
WHERE k.secret_hash = %(secret_hash)s AND p.deleted_at IS NULL;

-- name: by_id
SELECT k.*, p.id AS project_id, (SELECT max(version) FROM migrations) AS schema_version
FROM api_keys k JOIN projects p ON p.key = k.project_key
WHERE k.id = %(id)s AND p.deleted_at IS NULL;
