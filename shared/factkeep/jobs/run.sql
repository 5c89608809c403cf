-- name: save
UPDATE jobs
SET checkpoint = %(checkpoint)s, result = coalesce(%(result)s, result), progress = coalesce(%(progress)s, progress),
    rounds_without_progress = 0, updated_at = clock_timestamp()
WHERE id = %(id)s AND round = %(round)s AND state = 'running';

-- name: report
UPDATE jobs SET progress = %(progress)s, updated_at = clock_timestamp()
WHERE id = %(id)s AND round = %(round)s AND state = 'running';
