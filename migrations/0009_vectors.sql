-- A passage's vector. The table is also the cache: a passage with the same digest copies the row.
CREATE TABLE vectors (
    tenant_id TEXT   NOT NULL,
    text_key  BIGINT NOT NULL,
    ordinal   BIGINT NOT NULL,
    -- A row of another model counts as missing, and is replaced in time.
    model     BYTEA  NOT NULL,
    -- Of the model and the text that it was given.
    digest    BYTEA  NOT NULL,
    -- Whether it is mostly Chinese, or in another script without spaces.
    unspaced  BIGINT NOT NULL,
    -- Little-endian 16-bit integers, with 32767 for 1. Empty if the model refused the text.
    vector    BYTEA  NOT NULL,
    PRIMARY KEY (tenant_id, text_key, ordinal)
);
CREATE INDEX vectors_by_digest ON vectors (tenant_id, digest);

-- Every text that was current at this revision has vectors of the installation's model.
ALTER TABLE tenants ADD COLUMN embedded_revision BIGINT NOT NULL DEFAULT 0;
