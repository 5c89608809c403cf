-- name: of_stores
SELECT key, s.store_key, embedder, dimensions, texts_ever, text_count, term_count, vector_count,
       vector_send(vector_sum) AS vector_sum, index_state, index_state_at,
       -- The catalog has the last word: the index is disposable, and anyone may have dropped it.
       CASE WHEN index_state = 'built'
            THEN coalesce((SELECT indisvalid FROM pg_index WHERE indexrelid = to_regclass('search_hnsw_' || key)), false)
            ELSE false END AS index_valid,
       (
           SELECT count(*) FROM (
               SELECT FROM search_vectors WHERE space_key + 0 = s.key AND queued ORDER BY text_key LIMIT {most_queued}
           ) counted
       ) AS queued_count,
       coalesce(latest.revision, 0) AS revision, latest.made_at AS revised_at,
       date_part('epoch', statement_timestamp()) AS read_at
FROM search_spaces s
LEFT JOIN LATERAL (SELECT * FROM search_changes WHERE store_key = s.store_key ORDER BY revision DESC LIMIT 1) latest ON true
-- The subquery hides how many stores there are, or Postgres would plan for that number on every call.
WHERE s.store_key = ANY((SELECT %(store_keys)s::bigint[])::bigint[]);

-- name: with_postings
-- Of a term whose texts are known up to a mark, which is a texts_ever, only the rows that may hold later ones.
SELECT space.*, ARRAY(
    SELECT coalesce((
        SELECT string_agg(entries, '') FROM search_postings
        WHERE space_key = space.key AND term = t.term AND up_to > t.mark AND space.texts_ever > t.mark
    ), '')
    FROM unnest((SELECT %(terms)s::bigint[]), (SELECT %(marks)s::bigint[])) WITH ORDINALITY AS t (term, mark, position)
    ORDER BY t.position
) AS postings
FROM ({spaces}) space;

-- name: for_searching
-- The settings ride along, and last until the transaction ends.
-- Each query has one good plan whatever its parameters, and planning it anew would cost more than running it.
-- A plan for an average store would also start parallel workers for a tiny one.
SELECT space.* FROM ({spaces}) space, (
    SELECT set_config('plan_cache_mode', 'force_generic_plan', true),
           set_config('max_parallel_workers_per_gather', '0', true),
           set_config('hnsw.ef_search', %(breadth)s, true),
           set_config('hnsw.iterative_scan', 'relaxed_order', true)
) settings;

-- name: changed_since
-- NULL if that revision is no longer kept, or belongs to another history.
SELECT (
    SELECT ARRAY(
        SELECT unnest(memory_keys) FROM search_changes WHERE store_key = known.store_key AND revision > known.revision
        LIMIT (SELECT %(most)s::bigint)
    )
    FROM search_changes known
    WHERE store_key = %(store_key)s::bigint AND revision = %(revision)s::bigint AND made_at = %(revised_at)s
) AS changed_keys;

-- name: for_mirror
SELECT space.*, CASE WHEN space.revision <> %(revision)s::bigint THEN ({changed_since}) END AS changed_keys
FROM ({spaces}) space;
