-- Which memories each statement touched, so that a function's mirror of a store can catch up by reading just those.
-- Whoever changes a store holds its lock, so revisions commit in order. The newest 10,000 are kept.
CREATE TABLE search_changes (
    store_key bigint NOT NULL,
    revision bigint NOT NULL,
    -- A database restored from a backup uses the same numbers again, but at other times.
    made_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    memory_keys bigint[] NOT NULL,
    PRIMARY KEY (store_key, revision)
);
ALTER TABLE search_changes ALTER memory_keys SET STORAGE EXTERNAL;

CREATE FUNCTION note_changed_memories() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    change record;
    noted bigint;
BEGIN
    FOR change IN SELECT store_key, array_agg(key) AS memory_keys FROM changed GROUP BY store_key LOOP
        INSERT INTO search_changes (store_key, memory_keys, revision)
        VALUES (change.store_key, change.memory_keys, 1 + coalesce((
            SELECT revision FROM search_changes WHERE store_key = change.store_key ORDER BY revision DESC LIMIT 1
        ), 0))
        RETURNING revision INTO noted;
        IF noted % 100 = 0 THEN
            DELETE FROM search_changes WHERE store_key = change.store_key AND revision <= noted - 10000;
        END IF;
    END LOOP;
    RETURN NULL;
END $$;

CREATE TRIGGER inserted AFTER INSERT ON memories REFERENCING NEW TABLE AS changed
FOR EACH STATEMENT EXECUTE FUNCTION note_changed_memories();
CREATE TRIGGER updated AFTER UPDATE ON memories REFERENCING NEW TABLE AS changed
FOR EACH STATEMENT EXECUTE FUNCTION note_changed_memories();
CREATE TRIGGER deleted AFTER DELETE ON memories REFERENCING OLD TABLE AS changed
FOR EACH STATEMENT EXECUTE FUNCTION note_changed_memories();

INSERT INTO search_changes (store_key, revision, memory_keys) SELECT key, 1, '{}' FROM stores;
