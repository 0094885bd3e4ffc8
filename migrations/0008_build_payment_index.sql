-- no-transaction
-- Holds by the time of their payment. An order that was bought outright is found by its id.
CREATE INDEX CONCURRENTLY ON orders (confirmed_at, created_at) WHERE confirmed_at > created_at;
