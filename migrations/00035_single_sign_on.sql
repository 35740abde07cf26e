-- +goose Up
-- Who an account is at the provider. Joining under another issuer replaces the row.
CREATE TABLE identities (
    user_id        bigint PRIMARY KEY REFERENCES users ON DELETE CASCADE,
    issuer         text NOT NULL,
    subject        text NOT NULL,
    verified_email text NOT NULL, -- as last sent, or empty
    groups         jsonb NOT NULL, -- as last sent
    signed_in_at   timestamptz NOT NULL,
    UNIQUE (issuer, subject)
);

-- A browser that has been sent to the provider.
CREATE TABLE sign_in_attempts (
    secret_hash bytea PRIMARY KEY, -- of the state together with the browser's cookie
    sealed      bytea NOT NULL,
    expires_at  timestamptz NOT NULL
);

-- Passwords are off only while the server runs with the issuer that is named here.
CREATE TABLE passwords_off (
    issuer text PRIMARY KEY
);

CREATE TABLE role_mappings (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    project_id bigint NOT NULL REFERENCES projects ON DELETE CASCADE,
    kind       text NOT NULL, -- group or domain
    name       text NOT NULL,
    role       text NOT NULL,
    created_at timestamptz NOT NULL
);
CREATE UNIQUE INDEX ON role_mappings (project_id, kind, lower(name), role);

-- The mappings that matched a member at their last sign-in.
CREATE TABLE mapping_matches (
    mapping_id bigint NOT NULL REFERENCES role_mappings ON DELETE CASCADE,
    project_id bigint NOT NULL,
    user_id    bigint NOT NULL,
    PRIMARY KEY (user_id, mapping_id),
    FOREIGN KEY (project_id, user_id) REFERENCES memberships ON DELETE CASCADE
);

-- While mapped_role is set, role is the stronger of it and manual_role, which is empty if no person gave one.
ALTER TABLE memberships ADD COLUMN mapped_role text NOT NULL DEFAULT '', ADD COLUMN manual_role text NOT NULL DEFAULT '';
