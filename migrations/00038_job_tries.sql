-- +goose Up
-- The attempt that was given to each try of a job whose CI system does not count them.
CREATE TABLE job_tries (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    project_id bigint NOT NULL REFERENCES projects ON DELETE CASCADE,
    job        uuid NOT NULL, -- the hash of its name
    try_id     bigint NOT NULL,
    attempt    integer NOT NULL,
    created_at timestamptz NOT NULL,
    UNIQUE (project_id, job, try_id)
);
