-- name: create
CREATE TEMPORARY TABLE incoming_texts (hash bytea NOT NULL, bytes integer NOT NULL) ON COMMIT DROP;

-- name: copy
COPY incoming_texts FROM STDIN;

-- name: total
SELECT coalesce(sum(bytes), 0) FROM (SELECT DISTINCT hash, bytes FROM incoming_texts) AS each_once;
