-- name: listed
WHERE m.store_key = %(store_key)s AND {conditions} ORDER BY m.created_at {order}, m.key {order};

-- name: tagged
m.tags @> %(tags)s::jsonb;

-- name: identified
m.identifier = %(identifier)s;
