-- name: reuse_plans
-- Each query here has one good plan whatever its parameters, and planning it anew would cost more than running it.
SET LOCAL plan_cache_mode = force_generic_plan;

-- name: memories
SELECT m.key, m.id, m.store_key, m.identifier, m.tags, m.created_at, m.updated_at,
       (SELECT content FROM texts WHERE key = m.text_key)
FROM unnest(%(keys)b::bigint[]) WITH ORDINALITY AS wanted (key, position),
     LATERAL (SELECT * FROM memories WHERE key = wanted.key OFFSET 0) m
ORDER BY wanted.position;
