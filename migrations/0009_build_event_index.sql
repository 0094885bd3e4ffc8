-- no-transaction
-- A row joins it when it is numbered, which keeps that work out of the commit.
CREATE INDEX CONCURRENTLY ON events USING gin (event_orders(kinds, order_ids, details))
WITH (fastupdate = off) WHERE last_id IS NOT NULL;
