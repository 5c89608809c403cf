-- name: of_session
SELECT m.key, m.extras #> '{{provenance,handoff}}' AS origin
FROM memories m
WHERE m.store_key = %(store_key)s AND m.source = 'handoff' AND m.invalidated_at IS NULL AND {valid} AND {visible}
    AND m.identifier LIKE 'handoff/%%/resume-brief'
    AND m.extras #>> '{{provenance,handoff,session_id}}' = %(session_id)s
    AND m.extras #>> '{{provenance,handoff,source_adapter}}' = %(adapter)s;
