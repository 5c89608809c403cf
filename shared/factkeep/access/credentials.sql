-- name: key
SELECT k.*, p.id AS project_id, (SELECT max(version) FROM migrations) AS schema_version,
       (SELECT to_json(found) FROM ({errand}) found) AS found
FROM api_keys k JOIN projects p ON p.key = k.project_key
WHERE {is_sought} AND p.deleted_at IS NULL;

-- name: by_secret
k.secret_hash = %(secret_hash)s;

-- name: by_id
k.id = %(key_id)s;

-- name: no_errand
SELECT WHERE false;

-- name: errand_alone
SELECT found.* FROM (SELECT %(project_key)s::bigint, %(default_store_id)s::text) k (project_key, default_store_id),
LATERAL ({errand}) found;
