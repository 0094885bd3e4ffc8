-- no-transaction
-- It has no name yet, because a run that is cut off leaves an unfinished index behind.
CREATE INDEX CONCURRENTLY ON orders (order_week(created_at), buyer, created_at) WHERE buyer IS NOT NULL;
