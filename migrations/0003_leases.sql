-- The Postgres lock. Rows and not advisory locks, which a frozen instance would hold for ever.

CREATE TYPE lease_place AS (owner uuid, until timestamptz);

-- Unlogged, so taking a lease waits for no disk. A crash empties the table, which the fence makes
-- harmless. Rows are updated in place, and the free space keeps updates on their page.
CREATE UNLOGGED TABLE leases (
    key        text COLLATE "C" PRIMARY KEY,
    owner      uuid NOT NULL,
    expires_at timestamptz NOT NULL,
    -- Those who were refused, the longest waiting first.
    line       lease_place[] NOT NULL DEFAULT '{}'
) WITH (fillfactor = 40);
