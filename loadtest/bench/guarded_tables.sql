-- The least that a shop needs for keyed orders and a limit per buyer.
CREATE TABLE shelf (
    sku   text PRIMARY KEY,
    units bigint NOT NULL CHECK (units >= 0)
);

CREATE TABLE purchases (
    id              uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    idempotency_key text UNIQUE,
    sku             text NOT NULL,
    buyer           text,
    quantity        integer NOT NULL,
    placed_at       timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX purchases_of_buyer ON purchases (sku, buyer);

INSERT INTO shelf (sku, units) VALUES ('hot', 1e9);
