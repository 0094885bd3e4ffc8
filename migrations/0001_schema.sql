-- The books. Users' text is COLLATE "C": it is matched exactly, and its order survives an upgrade
-- of the operating system.

-- Its id is part of every Redis key, so that two databases never share a cache or a lock.
CREATE TABLE installation (id uuid PRIMARY KEY);
INSERT INTO installation VALUES (gen_random_uuid());

CREATE TABLE sales (
    sale            text COLLATE "C" PRIMARY KEY,
    per_buyer_limit bigint CONSTRAINT limit_is_positive CHECK (per_buyer_limit > 0),
    starts_at       timestamptz,
    ends_at         timestamptz,
    paused          boolean NOT NULL,
    -- A new limit does not undo earlier orders, so the audit must know when it was set.
    limit_since     timestamptz NOT NULL DEFAULT clock_timestamp(),
    version         bigint NOT NULL,
    CONSTRAINT window_is_not_empty CHECK (starts_at < ends_at)
) WITH (fillfactor = 50);

CREATE TABLE skus (
    sku      text COLLATE "C" PRIMARY KEY,
    sale     text COLLATE "C" REFERENCES sales,
    segments smallint NOT NULL CONSTRAINT segments_in_range CHECK (segments BETWEEN 1 AND 64),
    supplied bigint NOT NULL
);
CREATE INDEX skus_by_sale ON skus (sale, sku) WHERE sale IS NOT NULL;

-- A SKU's counts are the sums over its segments. Rows are never deleted, so no version restarts.
-- The free space lets an update stay on its page and leave the index alone.
CREATE TABLE stock (
    sku     text COLLATE "C" NOT NULL REFERENCES skus,
    segment smallint NOT NULL,
    stock   bigint NOT NULL CONSTRAINT stock_not_negative CHECK (stock >= 0),
    held    bigint NOT NULL CONSTRAINT held_not_negative CHECK (held >= 0),
    sold    bigint NOT NULL CONSTRAINT sold_not_negative CHECK (sold >= 0),
    version bigint NOT NULL,
    PRIMARY KEY (sku, segment)
) WITH (fillfactor = 50);

-- The ledger of supply, opening stock included.
CREATE TABLE adjustments (
    id     bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    sku    text COLLATE "C" NOT NULL REFERENCES skus,
    delta  bigint NOT NULL,
    reason text,
    at     timestamptz NOT NULL
);

CREATE TYPE order_status AS ENUM ('held', 'confirmed', 'cancelled', 'expired');

-- One row whatever the size of the cart: the four arrays run side by side, an element per line.
CREATE TABLE orders (
    -- Starts with created_at, so it also serves lookups by time.
    id           uuid PRIMARY KEY,
    created_at   timestamptz NOT NULL,
    confirmed_at timestamptz,
    expires_at   timestamptz,
    status       order_status NOT NULL,
    hold_seconds integer,
    -- A digest of the idempotency key.
    key          uuid,
    reacquired   boolean NOT NULL DEFAULT false,
    buyer        text COLLATE "C",
    reference    text COLLATE "C",
    skus         text[] COLLATE "C" NOT NULL,
    quantities   integer[] NOT NULL,
    -- NULL while nothing is returned.
    returned     integer[],
    -- Each line's sale at the time of purchase. NULL if no line had one.
    sales        text[] COLLATE "C"
);
CREATE UNIQUE INDEX one_order_per_key ON orders (key) WHERE key IS NOT NULL;
CREATE INDEX orders_by_buyer ON orders (buyer, id) WHERE buyer IS NOT NULL;
CREATE INDEX orders_by_reference ON orders (reference, id) WHERE reference IS NOT NULL;
CREATE INDEX holds_by_expiry ON orders (expires_at) WHERE status = 'held';
CREATE INDEX orders_let_go ON orders (status, id) WHERE status IN ('cancelled', 'expired');

-- Finds orders by SKU or sale for one row per commit, where an index would cost an entry per line.
CREATE TABLE order_index (
    kind    text COLLATE "C" NOT NULL CONSTRAINT kind_is_known CHECK (kind IN ('sku', 'sale')),
    name    text COLLATE "C" NOT NULL,
    last_id uuid NOT NULL,
    ids     uuid[] NOT NULL,
    PRIMARY KEY (kind, name, last_id)
) WITH (toast_tuple_target = 8160);
ALTER TABLE order_index ALTER ids SET STORAGE EXTERNAL;

-- The idempotency keys of returns and adjustments, each with a digest of its request.
CREATE TABLE receipts (
    key         uuid PRIMARY KEY,
    fingerprint uuid NOT NULL
);

CREATE TYPE event_kind AS ENUM (
    'sku_created', 'sku_updated', 'sale_created', 'sale_updated', 'stock_adjusted',
    'order_held', 'order_confirmed', 'order_extended', 'order_cancelled', 'order_expired',
    'order_returned'
);

-- One row per commit. Its events have the ids last_id - size + 1 to last_id, which number_events
-- gives out after the commit: ids taken before it would become visible out of order.
CREATE TABLE events (
    serial    bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    last_id   bigint,
    at        timestamptz NOT NULL,
    size      integer NOT NULL,
    kinds     event_kind[] NOT NULL,
    order_ids uuid[] NOT NULL,
    details   jsonb[] NOT NULL
) WITH (toast_tuple_target = 8160);
ALTER TABLE events ALTER kinds SET STORAGE EXTERNAL, ALTER order_ids SET STORAGE EXTERNAL;
CREATE UNIQUE INDEX events_by_id ON events (last_id) WHERE last_id IS NOT NULL;
CREATE INDEX events_to_number ON events (serial) WHERE last_id IS NULL;
