-- name: lock_output
SELECT pg_advisory_xact_lock(hashtextextended(%(name)s, 0));
