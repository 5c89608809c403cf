-- name: in_scope
-- Some memories are reached through a hash, which another project could match on purpose.
m.store_key = ANY(%(store_keys)s::bigint[])
AND m.invalidated_at IS NULL
AND (m.expires_at IS NULL OR m.expires_at > statement_timestamp())
AND (%(identifier)s::text IS NULL OR m.identifier = %(identifier)s::text)
AND (%(tags)s::jsonb IS NULL OR m.tags @> %(tags)s::jsonb OR m.store_key = ANY(%(tagged_store_keys)s::bigint[]))
AND ({visible})

-- name: in_stores
(m.store_key = ANY({keys}::bigint[]) AND ({visible}))
