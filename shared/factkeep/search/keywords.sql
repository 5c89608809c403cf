-- name: postings
SELECT (
    SELECT string_agg(p.entries, '')
    FROM unnest(%(space_keys)s::bigint[]) AS s (key),
         LATERAL (SELECT entries FROM search_postings WHERE space_key = s.key AND term = t.term OFFSET 0) p
) AS entries
FROM unnest(%(terms)s::bigint[]) WITH ORDINALITY AS t (term, position)
ORDER BY t.position;
