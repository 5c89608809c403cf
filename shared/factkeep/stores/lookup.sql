-- name: select
SELECT s.*, p.id AS project_id
FROM stores s JOIN projects p ON p.key = s.project_key
WHERE s.deleted_at IS NULL AND p.deleted_at IS NULL;

-- name: by_id
AND s.id = %(id)s;

-- name: by_key
AND s.key = %(key)s;

-- name: locked
AND s.key = %(key)s FOR NO KEY UPDATE OF s;

-- name: default
AND s.project_key = %(project_key)s AND s.is_default;

-- name: meant
-- By a call with the key `k`.
AND s.id = coalesce(%(store_id)s::text, k.default_store_id, (
    SELECT id FROM stores WHERE project_key = k.project_key AND is_default AND deleted_at IS NULL
));

-- name: with_text
SELECT s.*, EXISTS (SELECT FROM texts WHERE store_key = s.key AND hash = %(hash)s OFFSET 0) AS holds_text FROM ({store}) s;

-- name: in_project
AND s.project_key = %(project_key)s;

-- name: named
AND s.project_key = %(project_key)s AND s.id = ANY(%(ids)s);

-- name: visible_in_order
AND {visible} ORDER BY s.key;
