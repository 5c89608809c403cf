-- name: of_stores
SELECT key, store_key, embedder, dimensions, text_count, term_count, vector_count,
       vector_send(vector_sum) AS vector_sum, index_state, index_state_at,
       -- The catalog has the last word: the index is disposable, and anyone may have dropped it.
       CASE WHEN index_state = 'built'
            THEN coalesce((SELECT indisvalid FROM pg_index WHERE indexrelid = to_regclass('search_hnsw_' || key)), false)
            ELSE false END AS index_valid
FROM search_spaces
WHERE store_key = ANY(%(store_keys)s::bigint[]);
