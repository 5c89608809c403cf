-- What search derives from the texts. All of it can be made again, and none of it holds a readable word.
-- A text is indexed exactly while a memory that is not invalidated holds it.

CREATE EXTENSION IF NOT EXISTS vector;

-- A store's texts as one embedder sees them. A store uses two only while it is being re-embedded.
CREATE TABLE search_spaces (
    key bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    store_key bigint NOT NULL REFERENCES stores,
    embedder text NOT NULL,
    dimensions integer NOT NULL,
    texts_ever bigint NOT NULL DEFAULT 0,  -- never falls
    text_count bigint NOT NULL DEFAULT 0,
    term_count bigint NOT NULL DEFAULT 0,
    vector_count bigint NOT NULL DEFAULT 0,
    vector_sum vector,
    -- The HNSW index: a large space gets one unasked, unless it was 'cleared'.
    index_state text NOT NULL DEFAULT 'none' CHECK (index_state IN ('none', 'built', 'cleared')),
    index_state_at timestamptz NOT NULL DEFAULT now(),
    UNIQUE (store_key, embedder, dimensions)
) WITH (fillfactor = 50);
ALTER TABLE search_spaces ALTER vector_sum SET STORAGE PLAIN;

CREATE TABLE search_texts (
    text_key bigint PRIMARY KEY,
    space_key bigint NOT NULL,
    added_at bigint NOT NULL,  -- the space's texts_ever once this text was in
    term_count integer NOT NULL,
    terms bytea NOT NULL,  -- the distinct terms' fingerprints, to find the postings again
    speaker bigint NOT NULL,  -- the fingerprint of "ana" in "Ana: hello", or 0
    asks boolean NOT NULL  -- whether it holds a question
);
CREATE INDEX search_texts_by_space ON search_texts (space_key);

-- A term's texts, a few hundred to a row, so a query reads dozens of rows, not tens of thousands.
CREATE TABLE search_postings (
    space_key bigint NOT NULL,
    term bigint NOT NULL,
    -- A text is in the term's first row whose up_to is at least its added_at. The row still filling has the largest bigint.
    up_to bigint NOT NULL,
    entries bytea NOT NULL,  -- see search/postings.py
    PRIMARY KEY (space_key, term, up_to)
) WITH (fillfactor = 50, toast_tuple_target = 8160);
ALTER TABLE search_postings ALTER entries SET STORAGE EXTERNAL;

-- One row per window of a text. A large space gets a partial HNSW index of its own; see search/index_job.sql.
CREATE TABLE search_vectors (
    text_key bigint NOT NULL,
    space_key bigint NOT NULL,
    part smallint NOT NULL,
    parts smallint NOT NULL,
    -- Inserting into a graph would be the slowest step of a write, so a job does it later. Search scans the queue.
    queued boolean NOT NULL,
    embedding halfvec NOT NULL,
    PRIMARY KEY (text_key, part)
);
ALTER TABLE search_vectors ALTER embedding SET STORAGE PLAIN;
CREATE INDEX search_vectors_by_space ON search_vectors (space_key);
CREATE INDEX search_vectors_queued ON search_vectors ((space_key + 0), text_key) WHERE queued;

CREATE INDEX memories_by_thread ON memories (thread, key) WHERE invalidated_at IS NULL;
-- As one expression, so that a plan made while the table was small can take no other index for it.
CREATE INDEX memories_by_identifier_hash ON memories (
    (CASE WHEN invalidated_at IS NULL THEN hashtextextended(identifier, store_key) END)
);

-- Nesting the tags under their store makes one GIN lookup cover both, however many stores use the same tag.
CREATE FUNCTION tags_in_store(store_key bigint, tags jsonb) RETURNS jsonb
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE
AS $$ BEGIN RETURN jsonb_build_object(store_key::text, tags); END $$;

CREATE INDEX memories_by_tags ON memories USING gin (tags_in_store(store_key, tags) jsonb_path_ops)
WITH (fastupdate = off) WHERE tags IS NOT NULL;
