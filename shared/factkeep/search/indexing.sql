-- A subquery that ends in OFFSET 0 is planned by itself, so it uses its own index whatever the statistics say.

-- name: indexed
SELECT text_key FROM search_texts WHERE text_key = ANY(%(text_keys)s::bigint[]);

-- name: open_space
INSERT INTO search_spaces AS s (store_key, embedder, dimensions, texts_ever, text_count, vector_sum, index_state)
VALUES (
    %(store_key)s, %(embedder)s, %(dimensions)s, %(count)s, %(count)s,
    array_fill(0, ARRAY[%(dimensions)s::integer])::vector,
    -- A store's owner who cleared its index has not changed their mind with the embedder.
    coalesce((SELECT 'cleared' FROM search_spaces WHERE store_key = %(store_key)s AND index_state = 'cleared' LIMIT 1), 'none')
)
ON CONFLICT (store_key, embedder, dimensions)
DO UPDATE SET texts_ever = s.texts_ever + excluded.texts_ever, text_count = s.text_count + excluded.text_count
RETURNING key, texts_ever, vector_count, index_state;

-- name: copy_vectors
COPY search_vectors (text_key, space_key, part, parts, queued, embedding) FROM STDIN (FORMAT binary);

-- name: add_words
WITH texts AS (
    INSERT INTO search_texts (space_key, text_key, block, term_count, speaker, terms, asks)
    SELECT %(space_key)s, *
    FROM unnest(
        %(text_keys)s::bigint[], %(text_blocks)s::integer[], %(term_counts)s::integer[], %(speakers)s::bigint[],
        %(text_terms)b::bytea[], %(asks)s::boolean[]
    )
    RETURNING term_count
), postings AS (
    INSERT INTO search_postings AS p (space_key, term, block, entries)
    SELECT %(space_key)s, term, block, entries
    FROM unnest(%(terms)s::bigint[], %(blocks)s::integer[], %(entries)b::bytea[]) AS new (term, block, entries)
    ORDER BY term, block
    ON CONFLICT (space_key, term, block) DO UPDATE SET entries = p.entries || excluded.entries
)
UPDATE search_spaces s
SET term_count = term_count + (SELECT sum(term_count) FROM texts),
    vector_count = vector_count + added.count,
    vector_sum = coalesce(vector_sum + added.sum, vector_sum)
FROM (
    SELECT count(*), sum(embedding::vector) FROM search_vectors WHERE text_key = ANY(%(text_keys)s::bigint[])
) added
WHERE s.key = %(space_key)s;

-- name: remove_texts
WITH texts AS (
    DELETE FROM search_texts
    WHERE text_key = ANY(%(text_keys)s::bigint[])
    RETURNING text_key, space_key, block, term_count, terms
), vectors AS (
    DELETE FROM search_vectors WHERE text_key = ANY(%(text_keys)s::bigint[]) RETURNING space_key, embedding
), counted AS (
    UPDATE search_spaces s
    SET text_count = text_count - t.count,
        term_count = term_count - t.sum,
        vector_count = vector_count - coalesce(v.count, 0),
        -- The last vector takes the rounding errors along.
        vector_sum = CASE WHEN vector_count = v.count THEN vector_sum - vector_sum
                          ELSE coalesce(vector_sum - v.sum, vector_sum) END
    FROM (SELECT space_key, count(*), sum(term_count) FROM texts GROUP BY 1) t
    LEFT JOIN (SELECT space_key, count(*), sum(embedding::vector) FROM vectors GROUP BY 1) v USING (space_key)
    WHERE s.store_key = %(store_key)s AND s.key = t.space_key
)
SELECT text_key, space_key, block, terms FROM texts;

-- name: read_postings
SELECT (
    SELECT entries FROM search_postings p WHERE (p.space_key, p.term, p.block) = (w.space_key, w.term, w.block)
)
FROM unnest(%(spaces)b::bigint[], %(terms)b::bigint[], %(blocks)b::integer[])
    WITH ORDINALITY AS w (space_key, term, block, position)
ORDER BY position;

-- name: rewrite_postings
WITH new AS (
    SELECT *
    FROM unnest(%(spaces)b::bigint[], %(terms)b::bigint[], %(blocks)b::integer[], %(entries)b::bytea[])
        AS new (space_key, term, block, entries)
), emptied AS (
    DELETE FROM search_postings
    WHERE ctid = ANY(ARRAY(
        SELECT (
            SELECT ctid FROM search_postings p
            WHERE (p.space_key, p.term, p.block) = (new.space_key, new.term, new.block)
        )
        FROM new WHERE entries = ''
    ))
)
INSERT INTO search_postings (space_key, term, block, entries)
SELECT * FROM new WHERE entries <> ''
ON CONFLICT (space_key, term, block) DO UPDATE SET entries = excluded.entries;

-- name: vectors_of
-- Rounding to float16 shortened or stretched each vector a little.
SELECT v.text_key, vector_send(l2_normalize(v.embedding::vector)) AS embedding
FROM search_vectors v
WHERE v.text_key = ANY(%(text_keys)s::bigint[])
  AND (SELECT embedder = %(embedder)s AND dimensions = %(dimensions)s FROM search_spaces WHERE key = v.space_key)
ORDER BY v.text_key, v.part;

-- name: drop_spaces
DELETE FROM search_spaces WHERE store_key = %(store_key)s RETURNING key, index_state;

-- name: empty_space
WITH texts AS (DELETE FROM search_texts WHERE space_key = %(space_key)s),
     vectors AS (DELETE FROM search_vectors WHERE space_key = %(space_key)s)
DELETE FROM search_postings WHERE space_key = %(space_key)s;
