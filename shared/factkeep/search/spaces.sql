-- name: of_stores
SELECT key, store_key, embedder, dimensions, texts_ever, text_count, term_count, vector_count,
       vector_send(vector_sum) AS vector_sum, index_state, index_state_at,
       -- The catalog has the last word: the index is disposable, and anyone may have dropped it.
       CASE WHEN index_state = 'built'
            THEN coalesce((SELECT indisvalid FROM pg_index WHERE indexrelid = to_regclass('search_hnsw_' || key)), false)
            ELSE false END AS index_valid,
       (
           SELECT count(*) FROM (
               SELECT FROM search_vectors WHERE space_key + 0 = s.key AND queued ORDER BY text_key LIMIT 1000
           ) counted
       ) AS queued_count
FROM search_spaces s
-- The subquery hides how many stores there are, or Postgres would plan for that number on every call.
WHERE store_key = ANY((SELECT %(store_keys)s::bigint[])::bigint[]);
