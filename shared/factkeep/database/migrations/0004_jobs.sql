-- Work that outlasts a request. A job refers to its project and store by id, because it may be the one erasing them.

CREATE TABLE jobs (
    key bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    id text NOT NULL UNIQUE,
    kind text NOT NULL,
    project_id text NOT NULL,
    store_id text,
    started_by text,  -- an API key's id; null when the deployment itself started it
    arguments json NOT NULL,
    subject text,  -- while a job is unfinished, asking for its subject again joins it
    event text UNIQUE,  -- an outside event starts one job, however often it is delivered
    state text NOT NULL DEFAULT 'queued' CHECK (state IN ('queued', 'running', 'succeeded', 'failed')),
    round integer NOT NULL DEFAULT 0,  -- only the worker that began the latest round may write
    rounds_without_progress integer NOT NULL DEFAULT 0,
    checkpoint json,
    progress json,
    result json,
    error json,
    created_at timestamptz NOT NULL DEFAULT now(),
    updated_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX jobs_by_project ON jobs (project_id, key);
CREATE UNIQUE INDEX jobs_by_subject ON jobs (kind, subject) WHERE state IN ('queued', 'running');
