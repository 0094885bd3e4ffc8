-- Goes into the lab's Redis keys, so that two databases can share a Redis.
CREATE TABLE installation AS SELECT gen_random_uuid() AS id;

-- An item is "STRATEGY:SKU". Only the fenced strategy uses `version`.
CREATE TABLE stock (
    item     text PRIMARY KEY,
    supplied bigint NOT NULL,
    stock    bigint NOT NULL CONSTRAINT stock_not_negative CHECK (stock >= 0),
    version  bigint NOT NULL DEFAULT 0
);

CREATE TABLE unchecked_stock (item text PRIMARY KEY, stock bigint NOT NULL);

CREATE TABLE orders (item text NOT NULL, quantity bigint NOT NULL);
CREATE INDEX ON orders (item);
