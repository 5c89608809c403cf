-- Tenants and their credentials. Everywhere, `key` is a row's internal number and `id` its public name.

CREATE TABLE projects (
    key bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    id text NOT NULL UNIQUE,
    name text NOT NULL,
    storage_bytes_limit bigint CHECK (storage_bytes_limit > 0),
    storage_bytes_used bigint NOT NULL DEFAULT 0 CHECK (storage_bytes_used >= 0),
    created_at timestamptz NOT NULL DEFAULT now(),
    updated_at timestamptz NOT NULL DEFAULT now(),
    deleted_at timestamptz  -- hidden from then on, while a job erases what it owned
);

CREATE TABLE api_keys (
    key bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    id text NOT NULL UNIQUE,
    project_key bigint NOT NULL REFERENCES projects ON DELETE CASCADE,
    is_admin boolean NOT NULL DEFAULT false,
    slot text UNIQUE,  -- names a key that the deployment itself installs and rotates
    name text NOT NULL,
    secret_hash bytea NOT NULL UNIQUE,
    key_prefix text NOT NULL,
    policy jsonb,
    ceilings jsonb NOT NULL DEFAULT '[]',  -- the policies of the key that made this one, which bind it too
    default_store_id text,  -- no foreign key: once that store is gone, calls must fail rather than go elsewhere
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX api_keys_by_project ON api_keys (project_key, key);
