--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: adjustment_record; Type: TYPE; Schema: public; Owner: -
--

CREATE TYPE public.adjustment_record AS (
	sku text,
	delta bigint,
	deferred bigint,
	reason text,
	actor text
);


--
-- Name: adjustment_row; Type: TYPE; Schema: public; Owner: -
--

CREATE TYPE public.adjustment_row AS (
	sku text,
	delta bigint,
	reason text
);


--
-- Name: allocation_row; Type: TYPE; Schema: public; Owner: -
--

CREATE TYPE public.allocation_row AS (
	allocation text,
	created_at timestamp with time zone,
	released_at timestamp with time zone,
	version bigint,
	skus text[],
	quantities bigint[],
	remaining bigint[]
);


--
-- Name: entry_status; Type: TYPE; Schema: public; Owner: -
--

CREATE TYPE public.entry_status AS ENUM (
    'waiting',
    'offered',
    'bought',
    'lapsed',
    'cancelled',
    'closed'
);


--
-- Name: entry_row; Type: TYPE; Schema: public; Owner: -
--

CREATE TYPE public.entry_row AS (
	id uuid,
	status public.entry_status,
	sale text,
	buyer text,
	sku text,
	quantity bigint,
	reference text,
	order_id uuid,
	created_at timestamp with time zone,
	number bigint,
	rank uuid,
	changed bigint
);


--
-- Name: event_kind; Type: TYPE; Schema: public; Owner: -
--

CREATE TYPE public.event_kind AS ENUM (
    'sku_created',
    'sku_updated',
    'sale_created',
    'sale_updated',
    'stock_adjusted',
    'order_held',
    'order_confirmed',
    'order_extended',
    'order_cancelled',
    'order_expired',
    'order_returned',
    'order_amended',
    'allocation_created',
    'allocation_released',
    'entry_joined',
    'entry_changed',
    'entry_offered',
    'entry_bought',
    'entry_lapsed',
    'entry_cancelled',
    'entry_closed',
    'sale_value_given',
    'sale_drawn',
    'buyer_erased'
);


--
-- Name: lapsed_row; Type: TYPE; Schema: public; Owner: -
--

CREATE TYPE public.lapsed_row AS (
	sku text,
	sale text,
	buyer text,
	ids uuid[]
);


--
-- Name: lease_place; Type: TYPE; Schema: public; Owner: -
--

CREATE TYPE public.lease_place AS (
	owner uuid,
	until timestamp with time zone
);


--
-- Name: order_status; Type: TYPE; Schema: public; Owner: -
--

CREATE TYPE public.order_status AS ENUM (
    'held',
    'confirmed',
    'cancelled',
    'expired'
);


--
-- Name: order_change_row; Type: TYPE; Schema: public; Owner: -
--

CREATE TYPE public.order_change_row AS (
	id uuid,
	version bigint,
	status public.order_status,
	confirmed_at timestamp with time zone,
	expires_at timestamp with time zone,
	reacquired boolean,
	returned integer[],
	amended_at timestamp with time zone,
	skus text[],
	quantities integer[],
	sales text[],
	counts_as integer[]
);


--
-- Name: order_index_row; Type: TYPE; Schema: public; Owner: -
--

CREATE TYPE public.order_index_row AS (
	kind text,
	name text,
	ids uuid[]
);


--
-- Name: order_record; Type: TYPE; Schema: public; Owner: -
--

CREATE TYPE public.order_record AS (
	id uuid,
	created_at timestamp with time zone,
	confirmed_at timestamp with time zone,
	expires_at timestamp with time zone,
	status public.order_status,
	hold_seconds integer,
	key uuid,
	reacquired boolean,
	buyer text,
	reference text,
	skus text[],
	quantities integer[],
	returned integer[],
	sales text[],
	version bigint,
	presale boolean,
	allocation text,
	counts_as integer[],
	amended_at timestamp with time zone,
	first_skus text[],
	first_quantities integer[],
	entry_id uuid
);


--
-- Name: order_row; Type: TYPE; Schema: public; Owner: -
--

CREATE TYPE public.order_row AS (
	id uuid,
	created_at timestamp with time zone,
	confirmed_at timestamp with time zone,
	expires_at timestamp with time zone,
	status public.order_status,
	hold_seconds integer,
	key uuid,
	reacquired boolean,
	buyer text,
	reference text,
	skus text[],
	quantities integer[],
	returned integer[],
	sales text[]
);


--
-- Name: order_width_row; Type: TYPE; Schema: public; Owner: -
--

CREATE TYPE public.order_width_row AS (
	id uuid,
	key uuid,
	lines integer
);


--
-- Name: pick_row; Type: TYPE; Schema: public; Owner: -
--

CREATE TYPE public.pick_row AS (
	sale text,
	kind text,
	most integer
);


--
-- Name: picked_row; Type: TYPE; Schema: public; Owner: -
--

CREATE TYPE public.picked_row AS (
	ids uuid[]
);


--
-- Name: receipt_row; Type: TYPE; Schema: public; Owner: -
--

CREATE TYPE public.receipt_row AS (
	key uuid,
	fingerprint uuid
);


--
-- Name: waitlist_rules; Type: TYPE; Schema: public; Owner: -
--

CREATE TYPE public.waitlist_rules AS (
	offer_seconds bigint,
	max_offers bigint,
	wait_for_value boolean
);


--
-- Name: waitlist_state; Type: TYPE; Schema: public; Owner: -
--

CREATE TYPE public.waitlist_state AS (
	seed text,
	public_value text,
	drawn_at timestamp with time zone,
	joined bigint,
	entrants bigint,
	waiting bigint,
	offered bigint,
	changes bigint,
	switches bigint
);


--
-- Name: sale_record; Type: TYPE; Schema: public; Owner: -
--

CREATE TYPE public.sale_record AS (
	sale text,
	version bigint,
	sealed_at timestamp with time zone,
	per_buyer_limit bigint,
	per_order_limit bigint,
	presale_starts_at timestamp with time zone,
	starts_at timestamp with time zone,
	ends_at timestamp with time zone,
	paused boolean,
	archived boolean,
	waitlist public.waitlist_rules,
	waitlist_state public.waitlist_state
);


--
-- Name: sale_row; Type: TYPE; Schema: public; Owner: -
--

CREATE TYPE public.sale_row AS (
	sale text,
	per_buyer_limit bigint,
	starts_at timestamp with time zone,
	ends_at timestamp with time zone,
	paused boolean,
	version bigint
);


--
-- Name: sku_row; Type: TYPE; Schema: public; Owner: -
--

CREATE TYPE public.sku_row AS (
	sku text,
	sale text,
	segments smallint,
	supplied bigint
);


--
-- Name: stock_columns; Type: TYPE; Schema: public; Owner: -
--

CREATE TYPE public.stock_columns AS (
	skus text[],
	stock bigint[],
	held bigint[],
	sold bigint[],
	allocated bigint[],
	shortfall bigint[],
	versions bigint[]
);


--
-- Name: stock_record; Type: TYPE; Schema: public; Owner: -
--

CREATE TYPE public.stock_record AS (
	sku text,
	segment smallint,
	stock bigint,
	held bigint,
	sold bigint,
	allocated bigint,
	shortfall bigint,
	version bigint
);


--
-- Name: stock_row; Type: TYPE; Schema: public; Owner: -
--

CREATE TYPE public.stock_row AS (
	sku text,
	segment smallint,
	stock bigint,
	held bigint,
	sold bigint,
	version bigint
);


--
-- Name: terms_row; Type: TYPE; Schema: public; Owner: -
--

CREATE TYPE public.terms_row AS (
	sku text,
	parts text[],
	quantities integer[],
	capped boolean,
	counts_as integer,
	archived boolean,
	shown_in text[]
);


--
-- Name: total_row; Type: TYPE; Schema: public; Owner: -
--

CREATE TYPE public.total_row AS (
	sale text,
	buyer text,
	units bigint
);


--
-- Name: add_to_totals(public.total_row[]); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.add_to_totals(changes public.total_row[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF cardinality(changes) > 0 THEN
        INSERT INTO buyer_totals AS t
        SELECT sale COLLATE "C", buyer COLLATE "C", sum(units) FROM unnest(changes)
        GROUP BY 1, 2 HAVING sum(units) <> 0 ORDER BY 1, 2
        ON CONFLICT (sale, buyer) DO UPDATE SET units = t.units + excluded.units;
    END IF;
END $$;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: allocations; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.allocations (
    allocation text NOT NULL COLLATE pg_catalog."C",
    created_at timestamp with time zone NOT NULL,
    released_at timestamp with time zone,
    version bigint NOT NULL,
    skus text[] NOT NULL COLLATE pg_catalog."C",
    quantities bigint[] NOT NULL,
    remaining bigint[] NOT NULL,
    CONSTRAINT counts_match_skus CHECK (((cardinality(quantities) = cardinality(skus)) AND (cardinality(remaining) = cardinality(skus)))),
    CONSTRAINT released_is_empty CHECK (((released_at IS NULL) OR (0 = ALL (remaining)))),
    CONSTRAINT remaining_not_negative CHECK ((0 <= ALL (remaining)))
)
WITH (fillfactor='50');


--
-- Name: allocation_as_row(public.allocations); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.allocation_as_row(a public.allocations) RETURNS public.allocation_row
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT ROW(
        a.allocation, a.created_at, a.released_at, a.version, a.skus, a.quantities, a.remaining
    )::allocation_row
$$;


--
-- Name: any_lapsed(timestamp with time zone); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.any_lapsed(at timestamp with time zone) RETURNS boolean
    LANGUAGE plpgsql STABLE STRICT
    AS $$
BEGIN
    RETURN (SELECT min(expires_at) FROM orders WHERE status = 'held' AND expires_at <= at) IS NOT NULL;
END $$;


--
-- Name: check_lease(timestamp with time zone, bigint); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.check_lease(loaded_at timestamp with time zone, lease_ms bigint) RETURNS void
    LANGUAGE sql
    AS $$
    SELECT fence(clock_timestamp() <= loaded_at + lease_ms * interval '1 ms', 'the lease is over')
$$;


--
-- Name: check_predecessor(text, smallint, bigint); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.check_predecessor(its_sku text, its_segment smallint, its_version bigint) RETURNS void
    LANGUAGE plpgsql STRICT
    AS $$
BEGIN
    PERFORM fence(count(*) = 1, 'the commit before did not land')
    FROM stock WHERE sku = its_sku AND segment = its_segment AND version = its_version;
END $$;


--
-- Name: check_sales(public.sale_record[], boolean); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.check_sales(sales_read public.sale_record[], rules_change boolean) RETURNS void
    LANGUAGE plpgsql STRICT
    AS $$
BEGIN
    IF rules_change THEN
        PERFORM pg_advisory_xact_lock('sales'::regclass::oid::bigint);
    ELSE
        PERFORM pg_advisory_xact_lock_shared('sales'::regclass::oid::bigint);
    END IF;
    PERFORM fence(count(*) = cardinality(sales_read), 'a sale has changed')
    FROM unnest(sales_read) r JOIN sales s ON s.sale = r.sale
    WHERE s.version = r.version OR r.version = 0 AND s.sealed_at IS NOT DISTINCT FROM r.sealed_at;
END $$;


--
-- Name: commit_batch(text, timestamp with time zone, bigint, boolean, public.sale_row[], public.sale_row[], public.sku_row[], public.stock_row[], public.order_row[], public.order_row[], public.order_index_row[], public.adjustment_row[], public.receipt_row[], public.event_kind[], uuid[], jsonb[]); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.commit_batch(label text, loaded_at timestamp with time zone, lease_ms bigint, rules_change boolean, sales_read public.sale_row[], sale_rows public.sale_row[], sku_rows public.sku_row[], stock_rows public.stock_row[], new_orders public.order_row[], changed_orders public.order_row[], index_rows public.order_index_row[], adjustment_rows public.adjustment_row[], receipt_rows public.receipt_row[], event_kinds public.event_kind[], event_orders uuid[], event_details jsonb[]) RETURNS void
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan'
    SET jit TO 'off'
    AS $$
DECLARE
    written bigint;
BEGIN
    -- Purchases share this lock, so a pause waits for those in flight and stops the rest. FOR SHARE
    -- on the sale would do the same, but writes to the row for every commit.
    IF rules_change THEN
        PERFORM pg_advisory_xact_lock('sales'::regclass::oid::bigint);
    ELSIF cardinality(sales_read) > 0 THEN
        PERFORM pg_advisory_xact_lock_shared('sales'::regclass::oid::bigint);
    END IF;
    IF cardinality(sales_read) > 0 THEN
        PERFORM fence(count(*) = cardinality(sales_read), 'a sale has changed')
        FROM unnest(sales_read) r JOIN sales s ON s.sale = r.sale AND s.version = r.version;
    END IF;

    IF cardinality(sale_rows) > 0 THEN
        INSERT INTO sales AS s (sale, per_buyer_limit, starts_at, ends_at, paused, version)
        SELECT sale, per_buyer_limit, starts_at, ends_at, paused, version + 1 FROM unnest(sale_rows)
        ON CONFLICT (sale) DO UPDATE SET
            per_buyer_limit = excluded.per_buyer_limit, starts_at = excluded.starts_at,
            ends_at = excluded.ends_at, paused = excluded.paused, version = excluded.version,
            limit_since = CASE WHEN s.per_buyer_limit = excluded.per_buyer_limit
                               THEN s.limit_since ELSE excluded.limit_since END
        WHERE s.version = excluded.version - 1;
        GET DIAGNOSTICS written = ROW_COUNT;
        PERFORM fence(written = cardinality(sale_rows), 'a sale has changed');
    END IF;

    IF cardinality(sku_rows) > 0 THEN
        INSERT INTO skus (sku, sale, segments, supplied) SELECT * FROM unnest(sku_rows)
        ON CONFLICT (sku) DO UPDATE SET
            sale = excluded.sale, segments = excluded.segments, supplied = excluded.supplied;
    END IF;

    INSERT INTO stock AS s (sku, segment, stock, held, sold, version)
    SELECT sku, segment, stock, held, sold, version + 1 FROM unnest(stock_rows)
    ON CONFLICT (sku, segment) DO UPDATE SET
        stock = excluded.stock, held = excluded.held, sold = excluded.sold, version = excluded.version
    WHERE s.version = excluded.version - 1;
    GET DIAGNOSTICS written = ROW_COUNT;
    -- Windows and holds were judged at loaded_at, which no version covers.
    PERFORM fence(written = cardinality(stock_rows), 'stock has changed'),
            fence(clock_timestamp() <= loaded_at + lease_ms * interval '1 ms', 'the lease is over');

    IF cardinality(new_orders) > 0 THEN
        INSERT INTO orders (
            id, created_at, confirmed_at, expires_at, status, hold_seconds, key, reacquired, buyer,
            reference, skus, quantities, returned, sales
        ) SELECT * FROM unnest(new_orders);
        INSERT INTO order_index (kind, name, last_id, ids)
        SELECT kind, name, ids[cardinality(ids)], ids FROM unnest(index_rows);
    END IF;
    IF cardinality(changed_orders) > 0 THEN
        -- Always a conflict. Unlike a join, it probes the index whatever the statistics say.
        INSERT INTO orders (
            id, created_at, confirmed_at, expires_at, status, hold_seconds, key, reacquired, buyer,
            reference, skus, quantities, returned, sales
        ) SELECT * FROM unnest(changed_orders)
        ON CONFLICT (id) DO UPDATE SET
            status = excluded.status, confirmed_at = excluded.confirmed_at,
            expires_at = excluded.expires_at, reacquired = excluded.reacquired,
            returned = excluded.returned;
    END IF;
    IF cardinality(adjustment_rows) > 0 THEN
        INSERT INTO adjustments (sku, delta, reason, at)
        SELECT sku, delta, reason, loaded_at FROM unnest(adjustment_rows);
    END IF;
    IF cardinality(receipt_rows) > 0 THEN
        INSERT INTO receipts (key, fingerprint) SELECT * FROM unnest(receipt_rows);
    END IF;

    INSERT INTO events (at, size, kinds, order_ids, details)
    VALUES (loaded_at, cardinality(event_kinds), event_kinds, event_orders, event_details);
END $$;


--
-- Name: counted_units(public.order_status, text, text[], integer[], integer[], integer[]); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.counted_units(status public.order_status, buyer text, sales text[], quantities integer[], returned integer[], counts_as integer[]) RETURNS TABLE(sale text, units bigint)
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT line.sale, (line.quantity - coalesce(line.returned, 0))::bigint * coalesce(line.counts_as, 1)
    FROM (SELECT unnest(sales), unnest(quantities), unnest(returned), unnest(counts_as))
        line (sale, quantity, returned, counts_as)
    WHERE line.sale IS NOT NULL AND buyer IS NOT NULL AND status IN ('held', 'confirmed')
$$;


--
-- Name: sales; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.sales (
    sale text NOT NULL COLLATE pg_catalog."C",
    per_buyer_limit bigint,
    starts_at timestamp with time zone,
    ends_at timestamp with time zone,
    paused boolean NOT NULL,
    limit_since timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    version bigint NOT NULL,
    per_order_limit bigint,
    presale_starts_at timestamp with time zone,
    archived boolean DEFAULT false NOT NULL,
    sealed_at timestamp with time zone,
    rules_since timestamp with time zone DEFAULT now() NOT NULL,
    waitlist public.waitlist_rules,
    waitlist_state public.waitlist_state,
    CONSTRAINT entries_not_negative CHECK ((LEAST((waitlist_state).waiting, (waitlist_state).offered) >= 0)),
    CONSTRAINT limit_is_positive CHECK ((per_buyer_limit > 0)),
    CONSTRAINT order_limit_is_positive CHECK ((per_order_limit > 0)),
    CONSTRAINT presale_comes_first CHECK ((presale_starts_at < starts_at)),
    CONSTRAINT waitlist_is_whole CHECK ((num_nulls(waitlist, waitlist_state) <> 1)),
    CONSTRAINT window_is_not_empty CHECK ((starts_at < ends_at))
)
WITH (fillfactor='50');


--
-- Name: entries_that_fit(public.sales, bigint); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.entries_that_fit(s public.sales, per_group bigint) RETURNS TABLE(id uuid, rank uuid)
    LANGUAGE plpgsql STABLE
    SET enable_sort TO 'off'
    AS $$
DECLARE
    wanted text := '';
    size bigint;
    in_stock bigint;
    weight bigint;
BEGIN
    LOOP
        wanted := (SELECT sku FROM entries WHERE sale = s.sale AND status = 'waiting' AND sku > wanted
                   ORDER BY sku LIMIT 1);
        EXIT WHEN wanted IS NULL;
        SELECT coalesce(counts_as, 1), stock_on_sale(wanted) INTO weight, in_stock
        FROM skus k LEFT JOIN sku_terms USING (sku)
        WHERE sku = wanted AND k.sale = s.sale AND archived IS NOT TRUE;
        CONTINUE WHEN NOT FOUND;
        size := 0;
        LOOP
            size := (
                SELECT quantity FROM entries
                WHERE sale = s.sale AND status = 'waiting' AND sku = wanted AND quantity > size
                    AND quantity <= least(in_stock, least(s.per_order_limit, s.per_buyer_limit) / nullif(weight, 0))
                ORDER BY quantity LIMIT 1);
            EXIT WHEN size IS NULL;
            RETURN QUERY
                SELECT e.id, e.rank FROM entries e
                WHERE e.sale = s.sale AND status = 'waiting' AND sku = wanted AND quantity = size
                    AND (weight = 0 OR s.per_buyer_limit IS NULL OR s.per_buyer_limit - quantity * weight >= coalesce(
                        (SELECT t.units FROM buyer_totals t WHERE t.sale = e.sale AND t.buyer = e.buyer), 0))
                ORDER BY e.rank LIMIT least(per_group, in_stock / size);
        END LOOP;
    END LOOP;
END $$;


--
-- Name: entries; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.entries (
    id uuid NOT NULL,
    status public.entry_status NOT NULL,
    sale text NOT NULL COLLATE pg_catalog."C",
    buyer text COLLATE pg_catalog."C",
    sku text NOT NULL COLLATE pg_catalog."C",
    quantity bigint NOT NULL,
    reference text COLLATE pg_catalog."C",
    order_id uuid,
    created_at timestamp with time zone NOT NULL,
    number bigint NOT NULL,
    rank uuid NOT NULL,
    changed bigint,
    CONSTRAINT live_entry_has_its_buyer CHECK (((buyer IS NOT NULL) OR (status <> ALL (ARRAY['waiting'::public.entry_status, 'offered'::public.entry_status])))),
    CONSTRAINT offer_has_its_order CHECK (((status = 'cancelled'::public.entry_status) OR ((order_id IS NULL) = (status = ANY (ARRAY['waiting'::public.entry_status, 'closed'::public.entry_status]))))),
    CONSTRAINT quantity_is_positive CHECK ((quantity > 0))
);


--
-- Name: entry_as_row(public.entries); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.entry_as_row(e public.entries) RETURNS public.entry_row
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT ROW(
        e.id, e.status, e.sale, e.buyer, e.sku, e.quantity, e.reference, e.order_id, e.created_at,
        e.number, e.rank, e.changed
    )::entry_row
$$;


--
-- Name: erase_some(text, text, bigint); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.erase_some(who text, actor text, new_version bigint, OUT erased_orders bigint, OUT erased_entries bigint, OUT is_done boolean) RETURNS record
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET lock_timeout TO '100ms'
    AS $$
DECLARE
    most CONSTANT integer := 1000;
    most_lines CONSTANT integer := 20000;
    weeks timestamptz[] := order_weeks();
    seen bigint;
    ids uuid[];
BEGIN
    SELECT count(*), array_agg(id) FILTER (WHERE lines <= most_lines) INTO seen, ids FROM (
        SELECT id, sum(cardinality(skus)) OVER (ROWS UNBOUNDED PRECEDING) AS lines
        FROM orders WHERE order_week(created_at) = ANY (weeks) AND buyer = who LIMIT most) found;
    WITH erased AS (
        UPDATE orders SET buyer = NULL, reference = NULL, version = new_version
        WHERE id = ANY (ARRAY(
            SELECT id FROM orders WHERE id = ANY (ids) AND (entry_id IS NULL OR status <> 'held')
            FOR NO KEY UPDATE SKIP LOCKED))
        RETURNING entry_id)
    SELECT count(*), array_remove(array_agg(entry_id), NULL) INTO erased_orders, ids FROM erased;

    -- An entry that had an offer goes with that order, so that the two always agree.
    UPDATE entries SET buyer = NULL, reference = NULL WHERE id = ANY (ids || ARRAY(
        SELECT id FROM entries WHERE buyer = who AND order_id IS NULL AND status <> 'waiting' LIMIT most));
    GET DIAGNOSTICS erased_entries = ROW_COUNT;

    is_done := seen < most AND erased_orders = seen AND NOT EXISTS (SELECT FROM entries WHERE buyer = who);
    IF is_done THEN
        DELETE FROM buyer_totals WHERE sale = ANY (ARRAY(SELECT sale FROM sales)) AND buyer = who AND units = 0;
    END IF;
    IF erased_orders + erased_entries > 0 THEN
        PERFORM insert_events('{buyer_erased}', '{NULL}', ARRAY[jsonb_build_object(
            'orders', erased_orders, 'entries', erased_entries, 'actor', actor)], clock_timestamp());
    END IF;
END $$;


--
-- Name: order_moment(uuid); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.order_moment(id uuid) RETURNS uuid
    LANGUAGE sql IMMUTABLE
    RETURN (("left"((id)::text, 19) || '0000-000000000000'::text))::uuid;


--
-- Name: event_orders(public.event_kind[], uuid[], jsonb[]); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.event_orders(kinds public.event_kind[], order_ids uuid[], details jsonb[]) RETURNS uuid[]
    LANGUAGE sql IMMUTABLE
    RETURN (SELECT array_remove((array_agg(marked.id) FILTER (WHERE (NOT marked.is_made)) || public.order_moment((array_agg(marked.id) FILTER (WHERE marked.is_made))[1])), NULL::uuid) AS array_remove FROM (SELECT one.id, ((one.kind = ANY (ARRAY['order_held'::public.event_kind, 'order_confirmed'::public.event_kind])) AND (one.detail IS NULL)) AS is_made FROM (SELECT unnest(event_orders.order_ids) AS unnest, unnest(event_orders.kinds) AS unnest, unnest(event_orders.details) AS unnest) one(id, kind, detail)) marked);


--
-- Name: fence(boolean, text); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.fence(ok boolean, what text) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF ok IS NOT TRUE THEN
        RAISE serialization_failure USING MESSAGE = 'fenced: ' || what;
    END IF;
END $$;


--
-- Name: first_late(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.first_late() RETURNS uuid
    LANGUAGE sql IMMUTABLE
    RETURN '02000000-0000-0000-0000-000000000000'::uuid;


--
-- Name: first_unranked(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.first_unranked() RETURNS uuid
    LANGUAGE sql IMMUTABLE
    RETURN '01000000-0000-0000-0000-000000000000'::uuid;


--
-- Name: follow_orders(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.follow_orders() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
DECLARE
    changes total_row[] := '{}';
BEGIN
    IF TG_OP = 'INSERT' THEN
        IF NOT EXISTS (SELECT FROM after WHERE sales IS NOT NULL) THEN
            RETURN NULL;
        END IF;
    ELSE
        changes := ARRAY(
            SELECT (c.sale, buyer, -c.units)::total_row
            FROM before, counted_units(status, buyer, sales, quantities, returned, counts_as) c
            WHERE sales IS NOT NULL);
    END IF;
    IF TG_OP <> 'DELETE' THEN
        changes := changes || ARRAY(
            SELECT (c.sale, buyer, c.units)::total_row
            FROM after, counted_units(status, buyer, sales, quantities, returned, counts_as) c
            WHERE sales IS NOT NULL);
    END IF;
    PERFORM add_to_totals(changes);
    RETURN NULL;
END $$;


--
-- Name: ids_of_keys(uuid[]); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.ids_of_keys(keys uuid[]) RETURNS uuid[]
    LANGUAGE plpgsql STABLE STRICT
    AS $$
BEGIN
    RETURN (SELECT array_agg(id) FROM orders WHERE key = ANY (keys) AND key IS NOT NULL);
END $$;


--
-- Name: index_amended(public.order_index_row[]); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.index_amended(index_rows public.order_index_row[]) RETURNS void
    LANGUAGE plpgsql STRICT
    AS $$
BEGIN
    INSERT INTO amended_index (kind, name, id)
    SELECT kind, name, unnest(ids) FROM unnest(index_rows) ON CONFLICT DO NOTHING;
END $$;


--
-- Name: insert_adjustments(public.adjustment_record[], timestamp with time zone); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.insert_adjustments(rows public.adjustment_record[], made_at timestamp with time zone) RETURNS void
    LANGUAGE plpgsql STRICT
    AS $$
BEGIN
    INSERT INTO adjustments (sku, delta, deferred, reason, actor, at) SELECT *, made_at FROM unnest(rows);
END $$;


--
-- Name: insert_entries(public.entry_row[]); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.insert_entries(rows public.entry_row[]) RETURNS void
    LANGUAGE plpgsql STRICT
    AS $$
BEGIN
    INSERT INTO entries (
        id, status, sale, buyer, sku, quantity, reference, order_id, created_at, number, rank, changed
    ) SELECT * FROM unnest(rows);
END $$;


--
-- Name: insert_events(public.event_kind[], uuid[], jsonb[], timestamp with time zone); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.insert_events(new_kinds public.event_kind[], new_order_ids uuid[], new_details jsonb[], made_at timestamp with time zone) RETURNS void
    LANGUAGE plpgsql STRICT
    AS $$
BEGIN
    INSERT INTO events (at, size, kinds, order_ids, details)
    VALUES (made_at, cardinality(new_kinds), new_kinds, new_order_ids, new_details);
END $$;


--
-- Name: insert_orders(public.order_record[], public.order_index_row[]); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.insert_orders(rows public.order_record[], index_rows public.order_index_row[]) RETURNS void
    LANGUAGE plpgsql STRICT
    AS $$
BEGIN
    INSERT INTO orders (
        id, created_at, confirmed_at, expires_at, status, hold_seconds, key, reacquired, buyer,
        reference, skus, quantities, returned, sales, version, presale, allocation, counts_as,
        amended_at, first_skus, first_quantities, entry_id
    ) SELECT * FROM unnest(rows);
    INSERT INTO order_index (kind, name, last_id, ids)
    SELECT kind, name, ids[cardinality(ids)], ids FROM unnest(index_rows);
END $$;


--
-- Name: insert_receipts(public.receipt_row[]); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.insert_receipts(rows public.receipt_row[]) RETURNS void
    LANGUAGE plpgsql STRICT
    AS $$
BEGIN
    INSERT INTO receipts (key, fingerprint) SELECT * FROM unnest(rows);
END $$;


--
-- Name: insert_sellouts(text[], text[], timestamp with time zone); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.insert_sellouts(sales text[], skus text[], made_at timestamp with time zone) RETURNS void
    LANGUAGE plpgsql STRICT
    AS $$
BEGIN
    INSERT INTO sellouts SELECT *, made_at FROM unnest(sales, skus) ON CONFLICT DO NOTHING;
END $$;


--
-- Name: insert_stock(public.stock_record[], bigint); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.insert_stock(rows public.stock_record[], new_version bigint) RETURNS void
    LANGUAGE plpgsql STRICT
    AS $$
BEGIN
    INSERT INTO stock (sku, segment, stock, held, sold, allocated, shortfall, version)
    SELECT sku, segment, stock, held, sold, allocated, shortfall, new_version FROM unnest(rows);
END $$;


--
-- Name: load_batch(text, uuid[], uuid[], uuid[], text[], text[], text[], text[], boolean); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.load_batch(label text, order_ids uuid[], order_keys uuid[], receipt_keys uuid[], sku_names text[], sale_names text[], buyer_names text[], buyer_skus text[], rules_may_change boolean, OUT loaded_at timestamp with time zone, OUT sale_rows public.sale_row[], OUT sku_rows public.sku_row[], OUT stock_rows public.stock_row[], OUT order_rows public.order_row[], OUT receipt_rows public.receipt_row[], OUT total_rows public.total_row[]) RETURNS record
    LANGUAGE plpgsql STABLE
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    AS $$
BEGIN
    loaded_at := now();
    sale_rows := '{}';
    order_rows := '{}';
    receipt_rows := '{}';
    total_rows := '{}';

    IF order_keys <> '{}' THEN
        order_rows := ARRAY(
            SELECT order_as_row(o) FROM orders o WHERE key = ANY (order_keys) AND key IS NOT NULL);
    END IF;
    IF order_ids <> '{}' THEN
        order_rows := order_rows
            || ARRAY(SELECT order_as_row(o) FROM orders o WHERE id = ANY (order_ids));
    END IF;
    IF cardinality(order_rows) > 0 THEN
        sku_names := sku_names || ARRAY(SELECT unnest(skus) FROM unnest(order_rows));
        sale_names := sale_names || ARRAY(SELECT unnest(sales) FROM unnest(order_rows));
    END IF;
    IF receipt_keys <> '{}' THEN
        receipt_rows := ARRAY(
            SELECT (key, fingerprint)::receipt_row FROM receipts WHERE key = ANY (receipt_keys));
    END IF;

    SELECT coalesce(array_agg((sku, sale, segments, supplied)::sku_row), '{}'),
           sale_names || array_agg(sale) FILTER (WHERE sale IS NOT NULL)
    INTO sku_rows, sale_names FROM skus WHERE sku = ANY (sku_names);
    stock_rows := ARRAY(
        SELECT (sku, segment, stock, held, sold, version)::stock_row
        FROM stock WHERE sku = ANY (sku_names) ORDER BY sku, segment);
    IF sale_names = '{}' THEN
        RETURN;
    END IF;

    sale_rows := ARRAY(
        SELECT (sale, per_buyer_limit, starts_at, ends_at, paused, version)::sale_row
        FROM sales WHERE sale = ANY (sale_names));
    sale_names := ARRAY(
        SELECT sale FROM unnest(sale_rows) WHERE per_buyer_limit IS NOT NULL OR rules_may_change);
    IF sale_names <> '{}' THEN
        -- A total reads all of its buyer's orders, so only those who could meet a limit get one.
        sku_names := ARRAY(SELECT sku FROM unnest(sku_rows) WHERE sale = ANY (sale_names));
        buyer_names := ARRAY(
            SELECT buyer FROM unnest(buyer_names, buyer_skus) AS line (buyer, sku)
            WHERE rules_may_change OR sku IN (SELECT unnest(sku_names))
            UNION ALL
            SELECT buyer FROM unnest(order_rows) WHERE expires_at <= loaded_at AND sales && sale_names);
        total_rows := ARRAY(
            SELECT (line.sale, o.buyer, sum(line.quantity - coalesce(line.returned, 0)))::total_row
            FROM orders o, unnest(o.sales, o.quantities, o.returned) AS line (sale, quantity, returned)
            WHERE order_week(o.created_at) = ANY (order_weeks()) AND o.buyer = ANY (buyer_names) AND o.buyer IS NOT NULL
                AND o.status NOT IN ('cancelled', 'expired') AND line.sale = ANY (sale_names)
            GROUP BY line.sale, o.buyer);
    END IF;
END $$;


--
-- Name: lock_politely(text); Type: PROCEDURE; Schema: public; Owner: -
--

CREATE PROCEDURE public.lock_politely(IN tables text)
    LANGUAGE plpgsql
    SET lock_timeout TO '50ms'
    AS $$
BEGIN
    LOOP
        BEGIN
            EXECUTE 'LOCK TABLE ' || tables;
            RETURN;
        EXCEPTION WHEN lock_not_available THEN
            PERFORM pg_sleep(0.25);
        END;
    END LOOP;
END $$;


--
-- Name: number_events(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.number_events() RETURNS bigint
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
    fresh record;
BEGIN
    IF EXISTS (SELECT FROM events WHERE last_id IS NULL) THEN
        PERFORM pg_advisory_xact_lock('events'::regclass::oid::bigint);
        FOR fresh IN
            SELECT serial, (SELECT coalesce(max(last_id), 0) FROM events)
                + sum(size) OVER (ORDER BY serial) AS last_id
            FROM events WHERE last_id IS NULL
        LOOP
            UPDATE events SET last_id = fresh.last_id WHERE serial = fresh.serial;
        END LOOP;
    END IF;
    RETURN (SELECT coalesce(max(last_id), 0) FROM events);
END $$;


--
-- Name: orders; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.orders (
    id uuid NOT NULL,
    created_at timestamp with time zone NOT NULL,
    confirmed_at timestamp with time zone,
    expires_at timestamp with time zone,
    status public.order_status NOT NULL,
    hold_seconds integer,
    key uuid,
    reacquired boolean DEFAULT false NOT NULL,
    buyer text COLLATE pg_catalog."C",
    reference text COLLATE pg_catalog."C",
    skus text[] NOT NULL COLLATE pg_catalog."C",
    quantities integer[] NOT NULL,
    returned integer[],
    sales text[] COLLATE pg_catalog."C",
    version bigint,
    presale boolean,
    allocation text COLLATE pg_catalog."C",
    entry_id uuid,
    lapsed_at timestamp with time zone,
    counts_as integer[],
    amended_at timestamp with time zone,
    first_skus text[] COLLATE pg_catalog."C",
    first_quantities integer[]
);


--
-- Name: order_as_record(public.orders); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.order_as_record(o public.orders) RETURNS public.order_record
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT ROW(
        o.id, o.created_at, o.confirmed_at, o.expires_at, o.status, o.hold_seconds, o.key,
        o.reacquired, o.buyer, o.reference, o.skus, o.quantities, o.returned, o.sales, o.version,
        o.presale, o.allocation, o.counts_as, o.amended_at, o.first_skus, o.first_quantities, o.entry_id
    )::order_record
$$;


--
-- Name: order_as_row(public.orders); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.order_as_row(o public.orders) RETURNS public.order_row
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT ROW(
        o.id, o.created_at, o.confirmed_at, o.expires_at, o.status, o.hold_seconds, o.key,
        o.reacquired, o.buyer, o.reference, o.skus, o.quantities, o.returned, o.sales
    )::order_row
$$;


--
-- Name: order_week(timestamp with time zone); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.order_week(created_at timestamp with time zone) RETURNS timestamp with time zone
    LANGUAGE sql IMMUTABLE
    RETURN date_bin('7 days'::interval, created_at, '2024-01-01 00:00:00+00'::timestamp with time zone);


--
-- Name: order_weeks(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.order_weeks() RETURNS timestamp with time zone[]
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    AS $$
BEGIN
    RETURN ARRAY(
        WITH RECURSIVE weeks (week) AS (
            SELECT min(order_week(created_at)) FROM orders WHERE buyer IS NOT NULL
            UNION ALL
            SELECT (SELECT min(order_week(created_at)) FROM orders
                    WHERE buyer IS NOT NULL AND order_week(created_at) > week)
            FROM weeks WHERE week IS NOT NULL)
        SELECT week FROM weeks WHERE week IS NOT NULL);
END $$;


--
-- Name: overdue_after(timestamp with time zone, bigint); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.overdue_after(after timestamp with time zone, most bigint) RETURNS TABLE(id uuid, expires_at timestamp with time zone)
    LANGUAGE sql STABLE
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    AS $$
    SELECT id, expires_at FROM orders WHERE status = 'held' AND expires_at > after AND expires_at <= now()
    ORDER BY expires_at FETCH FIRST most ROWS WITH TIES
$$;


--
-- Name: overdue_ends(bigint); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.overdue_ends(most bigint) RETURNS TABLE(id uuid, expires_at timestamp with time zone)
    LANGUAGE sql STABLE
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    AS $$
    WITH overdue AS NOT MATERIALIZED (
        SELECT id, expires_at FROM orders WHERE status = 'held' AND expires_at <= now())
    (SELECT * FROM overdue ORDER BY expires_at LIMIT 1)
    UNION (SELECT * FROM overdue ORDER BY expires_at DESC LIMIT most)
$$;


--
-- Name: past_number(public.entry_status, bigint); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.past_number(status public.entry_status, number bigint) RETURNS bigint
    LANGUAGE sql IMMUTABLE
    RETURN CASE WHEN (status = ANY (ARRAY['waiting'::public.entry_status, 'offered'::public.entry_status])) THEN (0)::bigint ELSE number END;


--
-- Name: pick_entries(public.pick_row); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.pick_entries(pick public.pick_row) RETURNS uuid[]
    LANGUAGE plpgsql STABLE
    SET enable_sort TO 'off'
    AS $$
DECLARE
    s sales := (SELECT sales FROM sales WHERE sale = pick.sale);
    turns bigint := greatest(0, least(pick.most, (s.waitlist).max_offers - (s.waitlist_state).offered));
BEGIN
    CASE pick.kind
    WHEN 'claims' THEN
        RETURN ARRAY(SELECT id FROM entries_that_fit(s, 1) ORDER BY rank);
    WHEN 'turns' THEN
        RETURN ARRAY(SELECT id FROM entries_that_fit(s, turns) ORDER BY rank LIMIT turns);
    WHEN 'unranked' THEN
        RETURN ARRAY(
            SELECT id FROM entries WHERE sale = pick.sale AND rank > first_unranked() AND rank < first_late()
            ORDER BY rank LIMIT pick.most);
    WHEN 'waiting' THEN
        RETURN ARRAY(
            SELECT id FROM entries WHERE sale = pick.sale AND status = 'waiting'
            ORDER BY sku, quantity, rank LIMIT pick.most);
    END CASE;
END $$;


--
-- Name: read_allocations(text[]); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.read_allocations(names text[]) RETURNS public.allocation_row[]
    LANGUAGE plpgsql STABLE STRICT
    AS $$
BEGIN
    RETURN ARRAY(SELECT allocation_as_row(a) FROM allocations a WHERE allocation = ANY (names));
END $$;


--
-- Name: read_entries(uuid[], text[], text[], public.pick_row[]); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.read_entries(entry_ids uuid[], live_sales text[], live_buyers text[], picks public.pick_row[], OUT entry_rows public.entry_row[], OUT picked public.picked_row[], OUT sale_names text[], OUT sku_names text[], OUT totals public.total_row[]) RETURNS record
    LANGUAGE plpgsql STABLE STRICT
    AS $$
DECLARE
    pick pick_row;
    ids uuid[];
    fitting uuid[];
BEGIN
    FOREACH pick IN ARRAY picks LOOP
        ids := pick_entries(pick);
        picked := picked || ROW(ids)::picked_row;
        entry_ids := entry_ids || ids;
        fitting := fitting || CASE WHEN pick.kind IN ('claims', 'turns') THEN ids END;
    END LOOP;
    entry_rows := ARRAY(
        SELECT entry_as_row(e) FROM entries e WHERE id = ANY (entry_ids)
        UNION ALL
        SELECT fields FROM unnest(live_sales, live_buyers) asked (sale, buyer), LATERAL (
            SELECT entry_as_row(e) AS fields FROM entries e
            WHERE e.buyer = asked.buyer AND e.sale = asked.sale AND past_number(status, number) = 0
            OFFSET 0) live);
    sale_names := ARRAY(SELECT DISTINCT sale FROM unnest(entry_rows));
    IF fitting <> '{}' THEN
        SELECT array_agg(DISTINCT sku), array_agg((sale, buyer, coalesce(
            (SELECT units FROM buyer_totals t WHERE t.sale = e.sale AND t.buyer = e.buyer), 0))::total_row)
        INTO sku_names, totals FROM entries e WHERE id = ANY (fitting);
        sku_names := sku_names || ARRAY(SELECT unnest(parts) FROM sku_terms WHERE sku = ANY (sku_names));
    END IF;
END $$;


--
-- Name: read_lapsed(text[], text[], text[], timestamp with time zone, integer); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.read_lapsed(sku_names text[], sale_names text[], buyers text[], at timestamp with time zone, most integer) RETURNS public.lapsed_row[]
    LANGUAGE plpgsql STABLE STRICT
    SET plan_cache_mode TO 'force_custom_plan'
    AS $$
DECLARE
    bundles text[] := ARRAY(SELECT sku FROM sku_terms WHERE parts && sku_names);
BEGIN
    RETURN ARRAY(
        WITH lines AS MATERIALIZED (
            SELECT * FROM (
                SELECT id, buyer, unnest(skus) AS sku, unnest(sales) AS sale FROM orders
                WHERE status = 'held' AND expires_at <= at ORDER BY expires_at
            ) lapsed WHERE sku = ANY (sku_names || bundles) OR buyer = ANY (buyers))
        SELECT (reached, NULL, NULL, (array_agg(id))[:most])::lapsed_row
        FROM (SELECT id, unnest(lines.sku || parts) AS reached FROM lines LEFT JOIN sku_terms USING (sku)) l
        WHERE reached = ANY (sku_names) GROUP BY reached
        UNION ALL
        SELECT (NULL, sale, buyer, (array_agg(DISTINCT id))[:most])::lapsed_row
        FROM lines JOIN unnest(sale_names, buyers) asked (sale, buyer) USING (sale, buyer)
        GROUP BY sale, buyer);
END $$;


--
-- Name: read_orders(uuid[], bigint); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.read_orders(ids uuid[], max_lines bigint, OUT orders public.order_record[], OUT too_wide public.order_width_row[]) RETURNS record
    LANGUAGE plpgsql STABLE STRICT
    AS $$
BEGIN
    SELECT array_agg(fields) FILTER (WHERE so_far <= max_lines),
           array_agg((id, key, lines)::order_width_row) FILTER (WHERE so_far > max_lines)
    INTO orders, too_wide
    FROM (
        SELECT *, sum(lines) OVER (ORDER BY lines ROWS UNBOUNDED PRECEDING) AS so_far
        FROM (
            SELECT id, key, cardinality(skus) + coalesce(cardinality(first_skus), 0) AS lines,
                   order_as_record(o) AS fields
            FROM orders o WHERE id = ANY (ids)
        ) found
    ) counted;
END $$;


--
-- Name: read_receipts(uuid[]); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.read_receipts(keys uuid[]) RETURNS public.receipt_row[]
    LANGUAGE plpgsql STABLE STRICT
    AS $$
BEGIN
    RETURN ARRAY(SELECT (key, fingerprint)::receipt_row FROM receipts WHERE key = ANY (keys));
END $$;


--
-- Name: read_sales(text[]); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.read_sales(names text[]) RETURNS public.sale_record[]
    LANGUAGE plpgsql STABLE STRICT
    AS $$
BEGIN
    RETURN ARRAY(SELECT sale_as_record(s) FROM sales s WHERE sale = ANY (names));
END $$;


--
-- Name: read_skus(text[]); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.read_skus(names text[]) RETURNS public.sku_row[]
    LANGUAGE plpgsql STABLE STRICT
    AS $$
BEGIN
    RETURN ARRAY(SELECT (sku, sale, segments, supplied)::sku_row FROM skus WHERE sku = ANY (names));
END $$;


--
-- Name: read_stock(text[]); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.read_stock(names text[]) RETURNS public.stock_columns
    LANGUAGE plpgsql STABLE STRICT
    AS $$
BEGIN
    RETURN (
        SELECT (array_agg(sku), array_agg(stock), array_agg(held), array_agg(sold), array_agg(allocated),
                array_agg(shortfall), array_agg(version))::stock_columns
        FROM (SELECT * FROM stock WHERE sku = ANY (names) ORDER BY sku, segment) segments
        HAVING count(*) > 0);
END $$;


--
-- Name: read_terms(text[]); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.read_terms(names text[]) RETURNS public.terms_row[]
    LANGUAGE plpgsql STABLE STRICT
    AS $$
BEGIN
    RETURN ARRAY(SELECT terms_as_row(t) FROM sku_terms t WHERE sku = ANY (names));
END $$;


--
-- Name: read_totals(text[], text[]); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.read_totals(sales text[], buyers text[]) RETURNS public.total_row[]
    LANGUAGE plpgsql STABLE STRICT
    AS $$
BEGIN
    RETURN ARRAY(
        SELECT (t.sale, t.buyer, t.units)::total_row
        FROM unnest(sales, buyers) asked (sale, buyer), LATERAL (
            SELECT * FROM buyer_totals WHERE sale = asked.sale AND buyer = asked.buyer OFFSET 0) t);
END $$;


--
-- Name: sale_as_record(public.sales); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.sale_as_record(s public.sales) RETURNS public.sale_record
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT ROW(
        s.sale, s.version, s.sealed_at, s.per_buyer_limit, s.per_order_limit, s.presale_starts_at,
        s.starts_at, s.ends_at, s.paused, s.archived, s.waitlist, s.waitlist_state
    )::sale_record
$$;


--
-- Name: sales_to_read(text[], public.sku_row[], public.terms_row[]); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.sales_to_read(names text[], skus public.sku_row[], terms public.terms_row[]) RETURNS text[]
    LANGUAGE plpgsql IMMUTABLE
    AS $$
DECLARE
    sku sku_row;
    its_terms terms_row;
BEGIN
    FOREACH sku IN ARRAY coalesce(skus, '{}') LOOP
        names := names || sku.sale;
    END LOOP;
    FOREACH its_terms IN ARRAY coalesce(terms, '{}') LOOP
        names := names || its_terms.shown_in;
    END LOOP;
    RETURN nullif(array_remove(names, NULL), '{}');
END $$;


--
-- Name: stock_on_sale(text); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.stock_on_sale(wanted text) RETURNS bigint
    LANGUAGE plpgsql STABLE
    AS $$
BEGIN
    RETURN (
        SELECT min((SELECT sum(stock)::bigint FROM stock WHERE sku = part) / per_unit)
        FROM (SELECT unnest(parts), unnest(quantities) FROM sku_terms WHERE sku = wanted
              UNION ALL
              SELECT wanted, 1 WHERE NOT EXISTS (SELECT FROM sku_terms WHERE sku = wanted AND NOT capped)
        ) bounds (part, per_unit));
END $$;


--
-- Name: sku_terms; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.sku_terms (
    sku text NOT NULL COLLATE pg_catalog."C",
    parts text[] NOT NULL COLLATE pg_catalog."C",
    quantities integer[] NOT NULL,
    capped boolean NOT NULL,
    counts_as integer NOT NULL,
    archived boolean NOT NULL,
    shown_in text[] NOT NULL COLLATE pg_catalog."C",
    CONSTRAINT counts_as_not_negative CHECK ((counts_as >= 0)),
    CONSTRAINT parts_are_positive CHECK ((0 < ALL (quantities))),
    CONSTRAINT something_bounds_it CHECK ((capped OR (parts <> '{}'::text[])))
);


--
-- Name: terms_as_row(public.sku_terms); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.terms_as_row(t public.sku_terms) RETURNS public.terms_row
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT ROW(t.sku, t.parts, t.quantities, t.capped, t.counts_as, t.archived, t.shown_in)::terms_row
$$;


--
-- Name: update_entries(public.entry_row[]); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.update_entries(changes public.entry_row[]) RETURNS void
    LANGUAGE plpgsql STRICT
    AS $$
DECLARE
    written bigint;
BEGIN
    UPDATE entries e SET
        status = r.status, sku = r.sku, quantity = r.quantity, order_id = r.order_id, rank = r.rank,
        changed = r.changed
    FROM unnest(changes) r WHERE e.ctid = (SELECT ctid FROM entries WHERE id = r.id);
    GET DIAGNOSTICS written = ROW_COUNT;
    PERFORM fence(written = cardinality(changes), 'an entry has changed');
END $$;


--
-- Name: update_orders(public.order_change_row[], bigint); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.update_orders(changes public.order_change_row[], new_version bigint) RETURNS void
    LANGUAGE plpgsql STRICT
    AS $$
DECLARE
    written bigint;
BEGIN
    UPDATE orders o SET
        status = r.status, confirmed_at = r.confirmed_at, expires_at = r.expires_at,
        reacquired = r.reacquired, returned = r.returned, version = new_version,
        lapsed_at = CASE o.status WHEN 'expired' THEN o.expires_at ELSE o.lapsed_at END,
        amended_at = r.amended_at, skus = coalesce(r.skus, o.skus),
        quantities = coalesce(r.quantities, o.quantities),
        sales = CASE WHEN r.skus IS NULL THEN o.sales ELSE r.sales END,
        counts_as = CASE WHEN r.skus IS NULL THEN o.counts_as ELSE r.counts_as END,
        first_skus = CASE WHEN r.skus IS NOT NULL THEN coalesce(o.first_skus, o.skus) END,
        first_quantities = CASE WHEN r.skus IS NOT NULL THEN coalesce(o.first_quantities, o.quantities) END
    FROM unnest(changes) r
    WHERE o.ctid = (
        SELECT ctid FROM orders WHERE id = r.id AND coalesce(version, 0) = r.version
        FOR NO KEY UPDATE SKIP LOCKED);
    GET DIAGNOSTICS written = ROW_COUNT;
    PERFORM fence(written = cardinality(changes), 'an order has changed');
END $$;


--
-- Name: update_stock(public.stock_record[], bigint); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.update_stock(changes public.stock_record[], new_version bigint) RETURNS void
    LANGUAGE plpgsql STRICT
    AS $$
DECLARE
    written bigint;
BEGIN
    UPDATE stock s SET
        stock = r.stock, held = r.held, sold = r.sold, allocated = r.allocated, shortfall = r.shortfall,
        version = new_version
    FROM unnest(changes) r
    WHERE s.ctid = (
        SELECT ctid FROM stock WHERE sku = r.sku AND segment = r.segment AND version = r.version
        FOR NO KEY UPDATE SKIP LOCKED);
    GET DIAGNOSTICS written = ROW_COUNT;
    -- A PERFORM is a query of its own, and nearly every commit comes here.
    IF written <> cardinality(changes) THEN
        PERFORM fence(false, 'stock has changed');
    END IF;
END $$;


--
-- Name: write_allocations(public.allocation_row[], bigint); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.write_allocations(changes public.allocation_row[], new_version bigint) RETURNS void
    LANGUAGE plpgsql STRICT
    AS $$
DECLARE
    written bigint;
BEGIN
    WITH made AS (
        INSERT INTO allocations (allocation, created_at, released_at, version, skus, quantities, remaining)
        SELECT allocation, created_at, released_at, new_version, skus, quantities, remaining
        FROM unnest(changes) WHERE version = 0 RETURNING 1
    ), changed AS (
        UPDATE allocations a SET
            released_at = r.released_at, version = new_version, quantities = r.quantities,
            remaining = r.remaining
        FROM unnest(changes) r WHERE a.allocation = r.allocation AND a.version = r.version RETURNING 1
    )
    SELECT (SELECT count(*) FROM made) + (SELECT count(*) FROM changed) INTO written;
    PERFORM fence(written = cardinality(changes), 'an allocation has changed');
END $$;


--
-- Name: write_sales(public.sale_record[], bigint); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.write_sales(changes public.sale_record[], new_version bigint) RETURNS void
    LANGUAGE plpgsql STRICT
    AS $$
DECLARE
    written bigint;
BEGIN
    WITH made AS (
        INSERT INTO sales (
            sale, version, sealed_at, per_buyer_limit, per_order_limit, presale_starts_at, starts_at,
            ends_at, paused, archived, waitlist, waitlist_state)
        SELECT sale, new_version, sealed_at, per_buyer_limit, per_order_limit, presale_starts_at,
               starts_at, ends_at, paused, archived, waitlist, waitlist_state
        FROM unnest(changes) WHERE version = 0 RETURNING 1
    ), changed AS (
        UPDATE sales s SET
            version = new_version, sealed_at = r.sealed_at, per_buyer_limit = r.per_buyer_limit,
            per_order_limit = r.per_order_limit, presale_starts_at = r.presale_starts_at,
            starts_at = r.starts_at, ends_at = r.ends_at, paused = r.paused, archived = r.archived,
            waitlist = r.waitlist, waitlist_state = r.waitlist_state,
            limit_since = CASE WHEN s.per_buyer_limit = r.per_buyer_limit
                               THEN s.limit_since ELSE clock_timestamp() END,
            rules_since = CASE WHEN s.sealed_at = r.sealed_at THEN s.rules_since ELSE clock_timestamp() END
        FROM unnest(changes) r WHERE s.sale = r.sale AND s.version = r.version RETURNING 1
    )
    SELECT (SELECT count(*) FROM made) + (SELECT count(*) FROM changed) INTO written;
    PERFORM fence(written = cardinality(changes), 'a sale has changed');
END $$;


--
-- Name: write_skus(public.sku_row[], public.terms_row[]); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.write_skus(changes public.sku_row[], terms public.terms_row[]) RETURNS void
    LANGUAGE plpgsql STRICT
    AS $$
BEGIN
    INSERT INTO skus (sku, sale, segments, supplied) SELECT * FROM unnest(changes)
    ON CONFLICT (sku) DO UPDATE SET
        sale = excluded.sale, segments = excluded.segments, supplied = excluded.supplied;
    DELETE FROM sku_terms WHERE sku = ANY (ARRAY(SELECT sku FROM unnest(changes)));
    -- Only a rival that made the same SKU conflicts, and then the stock rows fence this commit.
    INSERT INTO sku_terms (sku, parts, quantities, capped, counts_as, archived, shown_in)
    SELECT * FROM unnest(terms) ON CONFLICT DO NOTHING;
END $$;


--
-- Name: _sqlx_migrations; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public._sqlx_migrations (
    version bigint NOT NULL,
    description text NOT NULL,
    installed_on timestamp with time zone DEFAULT now() NOT NULL,
    success boolean NOT NULL,
    checksum bytea NOT NULL,
    execution_time bigint NOT NULL
);


--
-- Name: adjustments; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.adjustments (
    id bigint NOT NULL,
    sku text NOT NULL COLLATE pg_catalog."C",
    delta bigint NOT NULL,
    reason text,
    at timestamp with time zone NOT NULL,
    actor text,
    deferred bigint DEFAULT 0 NOT NULL
);


--
-- Name: adjustments_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.adjustments ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.adjustments_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: amended_index; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.amended_index (
    kind text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    id uuid NOT NULL
);


--
-- Name: buyer_totals; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.buyer_totals (
    sale text NOT NULL COLLATE pg_catalog."C",
    buyer text NOT NULL COLLATE pg_catalog."C",
    units bigint NOT NULL
)
WITH (fillfactor='90');


--
-- Name: events; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.events (
    serial bigint NOT NULL,
    last_id bigint,
    at timestamp with time zone NOT NULL,
    size integer NOT NULL,
    kinds public.event_kind[] NOT NULL,
    order_ids uuid[] NOT NULL,
    details jsonb[] NOT NULL
)
WITH (toast_tuple_target='8160');
ALTER TABLE ONLY public.events ALTER COLUMN kinds SET STORAGE EXTERNAL;
ALTER TABLE ONLY public.events ALTER COLUMN order_ids SET STORAGE EXTERNAL;


--
-- Name: events_serial_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.events ALTER COLUMN serial ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.events_serial_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: installation; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.installation (
    id uuid NOT NULL
);


--
-- Name: leases; Type: TABLE; Schema: public; Owner: -
--

CREATE UNLOGGED TABLE public.leases (
    key text NOT NULL COLLATE pg_catalog."C",
    owner uuid NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    line public.lease_place[] DEFAULT '{}'::public.lease_place[] NOT NULL
)
WITH (fillfactor='40');


--
-- Name: order_index; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.order_index (
    kind text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    last_id uuid NOT NULL,
    ids uuid[] NOT NULL,
    CONSTRAINT kind_is_known CHECK ((kind = ANY (ARRAY['sku'::text, 'sale'::text])))
)
WITH (toast_tuple_target='8160');
ALTER TABLE ONLY public.order_index ALTER COLUMN ids SET STORAGE EXTERNAL;


--
-- Name: receipts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.receipts (
    key uuid NOT NULL,
    fingerprint uuid NOT NULL
);


--
-- Name: refusals_by_second; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.refusals_by_second (
    sale text NOT NULL COLLATE pg_catalog."C",
    at timestamp with time zone NOT NULL,
    orders bigint NOT NULL
);


--
-- Name: refusals_by_sku; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.refusals_by_sku (
    sale text NOT NULL COLLATE pg_catalog."C",
    sku text NOT NULL COLLATE pg_catalog."C",
    code text NOT NULL COLLATE pg_catalog."C",
    orders bigint NOT NULL,
    units bigint NOT NULL
)
WITH (fillfactor='50');


--
-- Name: sellouts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.sellouts (
    sale text NOT NULL COLLATE pg_catalog."C",
    sku text NOT NULL COLLATE pg_catalog."C",
    at timestamp with time zone NOT NULL
);


--
-- Name: skus; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.skus (
    sku text NOT NULL COLLATE pg_catalog."C",
    sale text COLLATE pg_catalog."C",
    segments smallint NOT NULL,
    supplied bigint NOT NULL,
    CONSTRAINT segments_in_range CHECK (((segments >= 1) AND (segments <= 64)))
);


--
-- Name: stock; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.stock (
    sku text NOT NULL COLLATE pg_catalog."C",
    segment smallint NOT NULL,
    stock bigint NOT NULL,
    held bigint NOT NULL,
    sold bigint NOT NULL,
    version bigint NOT NULL,
    allocated bigint DEFAULT 0 NOT NULL,
    shortfall bigint DEFAULT 0 NOT NULL,
    CONSTRAINT allocated_not_negative CHECK ((allocated >= 0)),
    CONSTRAINT held_not_negative CHECK ((held >= 0)),
    CONSTRAINT shortfall_not_negative CHECK ((shortfall >= 0)),
    CONSTRAINT sold_not_negative CHECK ((sold >= 0)),
    CONSTRAINT stock_not_negative CHECK ((stock >= 0))
)
WITH (fillfactor='50');


--
-- Name: webhooks; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhooks (
    name text NOT NULL COLLATE pg_catalog."C",
    after bigint NOT NULL,
    until bigint,
    salt uuid DEFAULT gen_random_uuid() NOT NULL,
    enabled boolean DEFAULT true NOT NULL,
    failures bigint DEFAULT 0 NOT NULL,
    retry_at timestamp with time zone,
    last_error text,
    last_error_at timestamp with time zone,
    moved_by text,
    moved_at timestamp with time zone
)
WITH (fillfactor='10');


--
-- Data for Name: _sqlx_migrations; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public._sqlx_migrations (version, description, installed_on, success, checksum, execution_time) FROM stdin;
1	schema	2026-12-30 04:01:35.244934+00	t	\\x2ff5442628c3dce500686371e825ccbcb0f968b9585510289c33d4df882205075ce6bc454d69fcf1a51621431e1117f5	139783012
2	write path	2026-12-30 04:01:35.392708+00	t	\\x655d0e0b7bbdf1136fb24508e167108669d98701e74697f4a57f9eabd0b5a82f93ceb20b0ec6a8b74f839b68ed032209	14300045
3	leases	2026-12-30 04:01:35.416545+00	t	\\x8924b0b6eeb586f34f97e05b08140e8792e83813ed20acba0d81c3fab7e560f3f578b55b8dbc62c8f56f00f0aca2bef5	25320951
4	tables	2026-12-30 04:01:35.445866+00	t	\\x5894b82760995c8283bead32185f58cdcc18498934e75bd8f7838580896d5c1bda878071bd0c89ca90d08a6a72af492a	40880216
5	earlier totals	2026-12-30 04:01:35.494236+00	t	\\x7b1debeaad6343ff77a78c7ccbcc37bc5a8bad8ffcbaa43633d74c390422cd606e4009f52cf0d73cc3540494fdad9310	5374087
6	table functions	2026-12-30 04:01:35.502108+00	t	\\x995406a535e781fdfd01fb1727e5454963858548644fe236adbbead4218d0a805d8ddcad51ad06ba7492103be9c0bffc	22683204
7	build buyer index	2026-12-30 04:01:35.534918+00	t	\\xfa4cc35d850c0aff16e7dd2e622c3b9a144aeb5fe88c9987688e7a8db1775a485e7becfc5b2dae4744095c876a2210cc	6547348
8	build payment index	2026-12-30 04:01:35.551272+00	t	\\xe2bf1e0d218b285e29a674aa0586613dd7ed45643d741109d9345920c57d2995a8799d3fb189c871c0f6303ba972a7b6	12215275
9	build event index	2026-12-30 04:01:35.571557+00	t	\\xc0f3dbd65cbe79402be322d037a422a267f2215d3c2213f5d3d651ea83eb0a95c0c5c5cd90ea80e320242cface56bd55	8136036
10	use indexes	2026-12-30 04:01:35.579854+00	t	\\x86c3ac87bb2754a5393558fb1f23d87635ffc3f67cba7a7ffada3e74b04be7e44a03b3dd3c706b1d38068e7c268f9aec	13380621
11	entries	2026-12-30 04:01:35.595372+00	t	\\xc2cff858657eb45fb0a821b4c039e058d54cecdc12a8d14ed83b202f640d0145e67462fd564b79ca0bb3930af3519261	55692291
12	history	2026-12-30 04:01:35.667718+00	t	\\xa0d090b243043152b084b26df475291c4edfa05c1c54f9abd9ddb68901333d7287c2906b1ffd37d78ec92cca1ab9f294	39826630
\.


--
-- Data for Name: adjustments; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.adjustments (id, sku, delta, reason, at, actor, deferred) FROM stdin;
1	shoe	30	\N	2026-12-30 04:01:36.714486+00	admin:bfcb9170	0
2	靴下 007	20	\N	2026-12-30 04:01:36.979854+00	admin:bfcb9170	0
3	靴下 007	-1	torn	2026-12-30 04:01:37.60034+00	admin:bfcb9170	0
4	badge	1	\N	2026-12-30 04:01:39.271808+00	admin:bfcb9170	0
5	floor	100	\N	2026-12-30 04:01:39.363812+00	admin:bfcb9170	0
6	early	30	\N	2026-12-30 04:01:39.386719+00	admin:bfcb9170	0
7	vase	4	\N	2026-12-30 04:01:39.626997+00	admin:bfcb9170	0
8	vase	0	broken	2026-12-30 04:01:39.6818+00	admin:bfcb9170	3
9	mug	1	\N	2026-12-30 04:01:39.710996+00	admin:bfcb9170	0
10	mug	5	import	2026-12-30 04:01:39.807839+00	admin:bfcb9170	0
11	plate	7	\N	2026-12-30 04:01:39.807839+00	admin:bfcb9170	0
12	mug	3	count	2026-12-30 04:01:39.849265+00	admin:bfcb9170	0
13	plate	-1	count	2026-12-30 04:01:39.849265+00	admin:bfcb9170	0
14	fax	1	\N	2026-12-30 04:01:39.870962+00	admin:bfcb9170	0
15	hoodie	0	\N	2026-12-30 04:01:39.978723+00	admin:bfcb9170	0
16	print	0	\N	2026-12-30 04:01:40.136009+00	admin:bfcb9170	0
17	cap	0	\N	2026-12-30 04:01:40.291432+00	admin:bfcb9170	0
18	cap	2	\N	2026-12-30 04:01:40.47204+00	admin:bfcb9170	0
\.


--
-- Data for Name: allocations; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.allocations (allocation, created_at, released_at, version, skus, quantities, remaining) FROM stdin;
sponsor	2026-12-30 04:01:39.47258+00	2026-12-30 04:01:39.532165+00	3432013670604514917	{floor}	{5}	{0}
press	2026-12-30 04:01:39.438954+00	\N	1384317153776035538	{early,floor}	{5,5}	{3,3}
\.


--
-- Data for Name: amended_index; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.amended_index (kind, name, id) FROM stdin;
sale	drop	01a2c51c-5383-72e7-a166-07d701500b40
sku	shoe	01a2c51c-5383-72e7-a166-07d701500b40
\.


--
-- Data for Name: buyer_totals; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.buyer_totals (sale, buyer, units) FROM stdin;
drop	ann	2
drop	bob	3
drop	cancelled	0
drop	extended	1
drop	lapsed	0
drop	refunded	0
drop	paid-late	1
gig	cat	4
drawn	fan 3	1
drawn	fan 4	1
\.


--
-- Data for Name: entries; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.entries (id, status, sale, buyer, sku, quantity, reference, order_id, created_at, number, rank, changed) FROM stdin;
5f404dc8-e29e-4ca8-acf4-5cacea0b625c	waiting	upcoming	fan 0	hoodie	1	\N	\N	2026-12-30 04:01:40.000146+00	1	00c1d337-37f1-76e6-bebf-eddc6269b554	\N
c580eddc-60ab-4a45-a61c-c91e876770c9	waiting	upcoming	fan 1	hoodie	1	\N	\N	2026-12-30 04:01:40.023227+00	2	0064e03a-743d-068b-fd37-99197104b702	\N
5a4be772-5dc7-4124-a551-3f3e5e452aec	waiting	upcoming	fan 2	hoodie	1	\N	\N	2026-12-30 04:01:40.04641+00	3	007a6d5b-d154-cb2a-0942-336ba404ee62	\N
e01c4332-367a-445c-84cb-75d2e1d2c5a8	waiting	upcoming	fan 3	hoodie	1	\N	\N	2026-12-30 04:01:40.057824+00	4	0023a123-ac82-e4dd-a298-c5f5d71dc338	\N
c3b997c5-f7cc-43cc-b6f2-cd4ec8df4144	waiting	upcoming	fan 4	hoodie	1	\N	\N	2026-12-30 04:01:40.08447+00	5	00db70b0-d258-c258-dee4-c9d7140fdcb0	\N
cad56bd1-ca68-4a18-85cb-55062393d498	waiting	awaiting	fan 0	print	1	\N	\N	2026-12-30 04:01:40.163231+00	1	01000000-0000-0000-0000-000000000001	\N
2b9095f9-749a-46a1-965a-c1dd573452b0	waiting	awaiting	fan 1	print	1	\N	\N	2026-12-30 04:01:40.179224+00	2	01000000-0000-0000-0000-000000000002	\N
ee2f8210-3361-4f45-96d1-27d157ef357f	waiting	awaiting	fan 2	print	1	\N	\N	2026-12-30 04:01:40.20659+00	3	01000000-0000-0000-0000-000000000003	\N
8c9420b2-3379-4020-a111-ecf7cdf17b35	waiting	awaiting	fan 3	print	1	\N	\N	2026-12-30 04:01:40.227144+00	4	01000000-0000-0000-0000-000000000004	\N
7f65995d-0b47-4d50-94a4-468848bb4678	waiting	awaiting	fan 4	print	1	\N	\N	2026-12-30 04:01:40.243113+00	5	01000000-0000-0000-0000-000000000005	\N
d464d351-fe87-46c3-a075-dd18637d0df4	waiting	drawn	fan 0	cap	1	\N	\N	2026-12-30 04:01:40.311181+00	1	0073877c-0f88-33ff-f80d-0339b0e64d2d	\N
673470f8-cee9-4c60-af0c-e5b326660d34	waiting	drawn	fan 1	cap	1	\N	\N	2026-12-30 04:01:40.329813+00	2	00dc6889-57f4-6d57-1ec3-d78b7a1f1001	\N
26a10cea-b291-4bc3-aef2-3746c5443f51	waiting	drawn	fan 2	cap	1	\N	\N	2026-12-30 04:01:40.342595+00	3	00a03ad5-8fba-ed82-c461-48b66f6d4c25	\N
0c99b043-8f7a-4672-8bfe-be3cb5833c6b	waiting	drawn	fan 5	cap	1	\N	\N	2026-12-30 04:01:40.379059+00	6	00fee4be-b510-e127-7c8a-3bd800227782	\N
693fd97b-7f73-4c49-8c13-eca9bdd79af7	waiting	drawn	fan 6	cap	1	\N	\N	2026-12-30 04:01:40.390967+00	7	00eb6ed6-fd25-e98f-337c-da26a7f6af5c	\N
b9370c41-e67a-4df4-8412-ce969d7d8676	offered	drawn	fan 4	cap	1	\N	01a2c51c-5e95-7003-b964-2d398476bcf9	2026-12-30 04:01:40.372316+00	5	00254d1c-bd2a-f014-7d44-aaa640101323	2
4eda9f3d-546c-4011-b256-fd7d080570eb	bought	drawn	fan 3	cap	1	\N	01a2c51c-5e95-7003-b964-2d49db24a5fe	2026-12-30 04:01:40.3598+00	4	00106bbd-40d2-6bf8-17f1-8d48b7ce7f55	3
78d142e3-53dc-4839-981a-84d3de984b98	waiting	drawn	late	cap	1	\N	\N	2026-12-30 04:01:40.684811+00	9	02000000-0000-0000-0000-000000000009	\N
c5f5ba88-54ab-456a-a4ef-d479289c877f	cancelled	drawn	\N	cap	1	\N	\N	2026-12-30 04:01:40.642219+00	8	02000000-0000-0000-0000-000000000008	4
\.


--
-- Data for Name: events; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.events (serial, last_id, at, size, kinds, order_ids, details) FROM stdin;
1	1	2026-12-30 04:01:36.652169+00	1	{sale_created}	{NULL}	{"{\\"sale\\": \\"drop\\", \\"actor\\": \\"admin:bfcb9170\\", \\"paused\\": false, \\"ends_at\\": null, \\"archived\\": false, \\"waitlist\\": null, \\"starts_at\\": \\"2020-01-01T09:00:00Z\\", \\"per_buyer_limit\\": 3, \\"per_order_limit\\": null, \\"presale_starts_at\\": null}"}
2	2	2026-12-30 04:01:36.714486+00	1	{sku_created}	{NULL}	{"{\\"sku\\": \\"shoe\\", \\"sale\\": \\"drop\\", \\"uses\\": [], \\"actor\\": \\"admin:bfcb9170\\", \\"stock\\": 30, \\"segments\\": 3, \\"counts_as\\": 1}"}
3	3	2026-12-30 04:01:36.979854+00	1	{sku_created}	{NULL}	{"{\\"sku\\": \\"靴下 007\\", \\"sale\\": null, \\"uses\\": [], \\"actor\\": \\"admin:bfcb9170\\", \\"stock\\": 20, \\"segments\\": 1, \\"counts_as\\": 1}"}
4	4	2026-12-30 04:01:37.423999+00	1	{order_confirmed}	{01a2c51c-528f-73e7-b9d4-1cf4fb1b87d4}	{NULL}
5	5	2026-12-30 04:01:37.499862+00	1	{order_returned}	{01a2c51c-528f-73e7-b9d4-1cf4fb1b87d4}	{"{\\"actor\\": \\"admin:bfcb9170\\", \\"items\\": [{\\"sku\\": \\"shoe\\", \\"quantity\\": 1}]}"}
6	7	2026-12-30 04:01:37.60034+00	2	{order_returned,stock_adjusted}	{01a2c51c-528f-73e7-b9d4-1cf4fb1b87d4,NULL}	{"{\\"actor\\": \\"admin:bfcb9170\\", \\"items\\": [{\\"sku\\": \\"靴下 007\\", \\"quantity\\": 1}], \\"reason\\": \\"torn\\"}","{\\"sku\\": \\"靴下 007\\", \\"actor\\": \\"admin:bfcb9170\\", \\"delta\\": -1, \\"reason\\": \\"torn\\", \\"shortfall\\": 0}"}
7	8	2026-12-30 04:01:37.667743+00	1	{order_held}	{01a2c51c-5383-72e7-a166-07d701500b40}	{NULL}
8	9	2026-12-30 04:01:37.725235+00	1	{order_amended}	{01a2c51c-5383-72e7-a166-07d701500b40}	{"{\\"actor\\": \\"admin:bfcb9170\\", \\"items\\": [{\\"sku\\": \\"shoe\\", \\"quantity\\": 3}], \\"previous_items\\": [{\\"sku\\": \\"靴下 007\\", \\"quantity\\": 1}]}"}
9	10	2026-12-30 04:01:37.786432+00	1	{order_held}	{01a2c51c-53fa-71b0-82e7-c4f5237e9e4f}	{NULL}
10	11	2026-12-30 04:01:37.81515+00	1	{order_cancelled}	{01a2c51c-53fa-71b0-82e7-c4f5237e9e4f}	{"{\\"actor\\": \\"admin:bfcb9170\\", \\"items\\": [{\\"sku\\": \\"shoe\\", \\"quantity\\": 1}]}"}
11	12	2026-12-30 04:01:37.854189+00	1	{order_held}	{01a2c51c-543e-70bd-a3f8-e4d8cd4c5eb0}	{NULL}
12	13	2026-12-30 04:01:37.900659+00	1	{order_extended}	{01a2c51c-543e-70bd-a3f8-e4d8cd4c5eb0}	{"{\\"actor\\": \\"admin:bfcb9170\\", \\"items\\": [{\\"sku\\": \\"shoe\\", \\"quantity\\": 1}], \\"expires_at\\": \\"2026-12-30T04:11:37.900659Z\\"}"}
13	14	2026-12-30 04:01:37.962042+00	1	{order_confirmed}	{01a2c51c-543e-70bd-a3f8-e4d8cd4c5eb0}	{"{\\"actor\\": \\"admin:bfcb9170\\", \\"previous_status\\": \\"held\\"}"}
14	15	2026-12-30 04:01:38.018044+00	1	{order_held}	{01a2c51c-54e2-702c-926a-e0070674dc1a}	{NULL}
15	16	2026-12-30 04:01:38.056434+00	1	{order_held}	{01a2c51c-5508-71b2-8aba-552acd2ea9c9}	{NULL}
16	17	2026-12-30 04:01:38.098038+00	1	{order_held}	{01a2c51c-5532-7026-b0b3-7d76599b80b7}	{NULL}
17	20	2026-12-30 04:01:39.137943+00	3	{order_expired,order_expired,order_expired}	{01a2c51c-54e2-702c-926a-e0070674dc1a,01a2c51c-5508-71b2-8aba-552acd2ea9c9,01a2c51c-5532-7026-b0b3-7d76599b80b7}	{NULL,NULL,NULL}
18	21	2026-12-30 04:01:39.186229+00	1	{order_cancelled}	{01a2c51c-5508-71b2-8aba-552acd2ea9c9}	{"{\\"actor\\": \\"admin:bfcb9170\\", \\"items\\": [{\\"sku\\": \\"shoe\\", \\"quantity\\": 1}], \\"previous_status\\": \\"expired\\"}"}
19	22	2026-12-30 04:01:39.213144+00	1	{order_confirmed}	{01a2c51c-5532-7026-b0b3-7d76599b80b7}	{"{\\"actor\\": \\"admin:bfcb9170\\", \\"previous_status\\": \\"expired\\"}"}
20	23	2026-12-30 04:01:39.236106+00	1	{order_confirmed}	{01a2c51c-59a4-706a-89c3-67b6c8b03267}	{NULL}
21	24	2026-12-30 04:01:39.260133+00	1	{sale_created}	{NULL}	{"{\\"sale\\": \\"members\\", \\"actor\\": \\"admin:bfcb9170\\", \\"paused\\": false, \\"ends_at\\": null, \\"archived\\": false, \\"waitlist\\": null, \\"starts_at\\": \\"2200-01-01T00:00:00Z\\", \\"per_buyer_limit\\": null, \\"per_order_limit\\": null, \\"presale_starts_at\\": \\"2020-01-01T00:00:00Z\\"}"}
22	25	2026-12-30 04:01:39.271808+00	1	{sku_created}	{NULL}	{"{\\"sku\\": \\"badge\\", \\"sale\\": \\"members\\", \\"uses\\": [], \\"actor\\": \\"admin:bfcb9170\\", \\"stock\\": 1, \\"segments\\": 1, \\"counts_as\\": 1}"}
23	26	2026-12-30 04:01:39.28866+00	1	{order_confirmed}	{01a2c51c-59d8-7294-93a9-22d2884a8144}	{NULL}
24	27	2026-12-30 04:01:39.342471+00	1	{sale_created}	{NULL}	{"{\\"sale\\": \\"gig\\", \\"actor\\": \\"admin:bfcb9170\\", \\"paused\\": false, \\"ends_at\\": null, \\"archived\\": false, \\"waitlist\\": null, \\"starts_at\\": null, \\"per_buyer_limit\\": 5, \\"per_order_limit\\": 6, \\"presale_starts_at\\": null}"}
25	28	2026-12-30 04:01:39.363812+00	1	{sku_created}	{NULL}	{"{\\"sku\\": \\"floor\\", \\"sale\\": null, \\"uses\\": [], \\"actor\\": \\"admin:bfcb9170\\", \\"stock\\": 100, \\"segments\\": 1, \\"counts_as\\": 1}"}
26	29	2026-12-30 04:01:39.386719+00	1	{sku_created}	{NULL}	{"{\\"sku\\": \\"early\\", \\"sale\\": \\"gig\\", \\"uses\\": [{\\"sku\\": \\"floor\\", \\"quantity\\": 1}], \\"actor\\": \\"admin:bfcb9170\\", \\"stock\\": 30, \\"segments\\": 1, \\"counts_as\\": 1}"}
27	30	2026-12-30 04:01:39.403793+00	1	{sku_created}	{NULL}	{"{\\"sku\\": \\"family\\", \\"sale\\": \\"gig\\", \\"uses\\": [{\\"sku\\": \\"floor\\", \\"quantity\\": 4}], \\"actor\\": \\"admin:bfcb9170\\", \\"stock\\": null, \\"segments\\": 1, \\"counts_as\\": 4}"}
28	31	2026-12-30 04:01:39.438954+00	1	{allocation_created}	{NULL}	{"{\\"actor\\": \\"admin:bfcb9170\\", \\"items\\": [{\\"sku\\": \\"early\\", \\"quantity\\": 5}, {\\"sku\\": \\"floor\\", \\"quantity\\": 5}], \\"allocation\\": \\"press\\"}"}
29	32	2026-12-30 04:01:39.47258+00	1	{allocation_created}	{NULL}	{"{\\"actor\\": \\"admin:bfcb9170\\", \\"items\\": [{\\"sku\\": \\"floor\\", \\"quantity\\": 5}], \\"allocation\\": \\"sponsor\\"}"}
30	33	2026-12-30 04:01:39.499961+00	1	{order_confirmed}	{01a2c51c-5aab-73c1-9f51-4252d725b998}	{NULL}
31	34	2026-12-30 04:01:39.532165+00	1	{allocation_released}	{NULL}	{"{\\"actor\\": \\"admin:bfcb9170\\", \\"items\\": [{\\"sku\\": \\"floor\\", \\"quantity\\": 1}], \\"allocation\\": \\"sponsor\\"}"}
32	35	2026-12-30 04:01:39.557285+00	1	{order_confirmed}	{01a2c51c-5ae5-711d-85ad-edea92c5d664}	{NULL}
33	36	2026-12-30 04:01:39.603615+00	1	{order_confirmed}	{01a2c51c-5b13-7267-a55c-a40c517705a2}	{NULL}
34	37	2026-12-30 04:01:39.626997+00	1	{sku_created}	{NULL}	{"{\\"sku\\": \\"vase\\", \\"sale\\": null, \\"uses\\": [], \\"actor\\": \\"admin:bfcb9170\\", \\"stock\\": 4, \\"segments\\": 1, \\"counts_as\\": 1}"}
35	38	2026-12-30 04:01:39.656892+00	1	{order_held}	{01a2c51c-5b48-737c-816f-6654397596a2}	{NULL}
36	39	2026-12-30 04:01:39.6818+00	1	{stock_adjusted}	{NULL}	{"{\\"sku\\": \\"vase\\", \\"actor\\": \\"admin:bfcb9170\\", \\"delta\\": 0, \\"reason\\": \\"broken\\", \\"shortfall\\": 3}"}
37	40	2026-12-30 04:01:39.710996+00	1	{sku_created}	{NULL}	{"{\\"sku\\": \\"mug\\", \\"sale\\": null, \\"uses\\": [], \\"actor\\": \\"admin:bfcb9170\\", \\"stock\\": 1, \\"segments\\": 1, \\"counts_as\\": 1}"}
38	42	2026-12-30 04:01:39.807839+00	2	{stock_adjusted,sku_created}	{NULL,NULL}	{"{\\"sku\\": \\"mug\\", \\"actor\\": \\"admin:bfcb9170\\", \\"delta\\": 5, \\"reason\\": \\"import\\", \\"shortfall\\": 0}","{\\"sku\\": \\"plate\\", \\"sale\\": null, \\"uses\\": [], \\"actor\\": \\"admin:bfcb9170\\", \\"stock\\": 7, \\"segments\\": 1, \\"counts_as\\": 1}"}
39	44	2026-12-30 04:01:39.849265+00	2	{stock_adjusted,stock_adjusted}	{NULL,NULL}	{"{\\"sku\\": \\"mug\\", \\"actor\\": \\"admin:bfcb9170\\", \\"delta\\": 3, \\"reason\\": \\"count\\", \\"shortfall\\": 0}","{\\"sku\\": \\"plate\\", \\"actor\\": \\"admin:bfcb9170\\", \\"delta\\": -1, \\"reason\\": \\"count\\", \\"shortfall\\": 0}"}
40	45	2026-12-30 04:01:39.870962+00	1	{sku_created}	{NULL}	{"{\\"sku\\": \\"fax\\", \\"sale\\": null, \\"uses\\": [], \\"actor\\": \\"admin:bfcb9170\\", \\"stock\\": 1, \\"segments\\": 1, \\"counts_as\\": 1}"}
41	46	2026-12-30 04:01:39.887509+00	1	{order_confirmed}	{01a2c51c-5c2f-71fd-add3-dd001f0da957}	{NULL}
42	47	2026-12-30 04:01:39.9168+00	1	{sku_updated}	{NULL}	{"{\\"sku\\": \\"fax\\", \\"sale\\": null, \\"actor\\": \\"admin:bfcb9170\\", \\"changed\\": [\\"archived\\"], \\"archived\\": true, \\"segments\\": 1}"}
43	48	2026-12-30 04:01:39.942938+00	1	{sale_created}	{NULL}	{"{\\"sale\\": \\"upcoming\\", \\"actor\\": \\"admin:bfcb9170\\", \\"paused\\": false, \\"ends_at\\": null, \\"archived\\": false, \\"waitlist\\": {\\"max_offers\\": null, \\"offer_seconds\\": 600, \\"wait_for_value\\": false}, \\"starts_at\\": \\"2200-01-01T00:00:00Z\\", \\"per_buyer_limit\\": 1, \\"per_order_limit\\": null, \\"presale_starts_at\\": null}"}
45	50	2026-12-30 04:01:40.000146+00	1	{entry_joined}	{NULL}	{"{\\"sku\\": \\"hoodie\\", \\"sale\\": \\"upcoming\\", \\"entry_id\\": \\"5f404dc8-e29e-4ca8-acf4-5cacea0b625c\\", \\"order_id\\": null, \\"quantity\\": 1}"}
44	49	2026-12-30 04:01:39.978723+00	1	{sku_created}	{NULL}	{"{\\"sku\\": \\"hoodie\\", \\"sale\\": \\"upcoming\\", \\"uses\\": [], \\"actor\\": \\"admin:bfcb9170\\", \\"stock\\": 0, \\"segments\\": 1, \\"counts_as\\": 1}"}
46	51	2026-12-30 04:01:40.023227+00	1	{entry_joined}	{NULL}	{"{\\"sku\\": \\"hoodie\\", \\"sale\\": \\"upcoming\\", \\"entry_id\\": \\"c580eddc-60ab-4a45-a61c-c91e876770c9\\", \\"order_id\\": null, \\"quantity\\": 1}"}
47	52	2026-12-30 04:01:40.04641+00	1	{entry_joined}	{NULL}	{"{\\"sku\\": \\"hoodie\\", \\"sale\\": \\"upcoming\\", \\"entry_id\\": \\"5a4be772-5dc7-4124-a551-3f3e5e452aec\\", \\"order_id\\": null, \\"quantity\\": 1}"}
48	53	2026-12-30 04:01:40.057824+00	1	{entry_joined}	{NULL}	{"{\\"sku\\": \\"hoodie\\", \\"sale\\": \\"upcoming\\", \\"entry_id\\": \\"e01c4332-367a-445c-84cb-75d2e1d2c5a8\\", \\"order_id\\": null, \\"quantity\\": 1}"}
49	54	2026-12-30 04:01:40.08447+00	1	{entry_joined}	{NULL}	{"{\\"sku\\": \\"hoodie\\", \\"sale\\": \\"upcoming\\", \\"entry_id\\": \\"c3b997c5-f7cc-43cc-b6f2-cd4ec8df4144\\", \\"order_id\\": null, \\"quantity\\": 1}"}
50	55	2026-12-30 04:01:40.106991+00	1	{sale_created}	{NULL}	{"{\\"sale\\": \\"awaiting\\", \\"actor\\": \\"admin:bfcb9170\\", \\"paused\\": false, \\"ends_at\\": null, \\"archived\\": false, \\"waitlist\\": {\\"max_offers\\": null, \\"offer_seconds\\": 600, \\"wait_for_value\\": true}, \\"starts_at\\": \\"2200-01-01T00:00:00Z\\", \\"per_buyer_limit\\": 1, \\"per_order_limit\\": null, \\"presale_starts_at\\": null}"}
51	56	2026-12-30 04:01:40.136009+00	1	{sku_created}	{NULL}	{"{\\"sku\\": \\"print\\", \\"sale\\": \\"awaiting\\", \\"uses\\": [], \\"actor\\": \\"admin:bfcb9170\\", \\"stock\\": 0, \\"segments\\": 1, \\"counts_as\\": 1}"}
52	57	2026-12-30 04:01:40.163231+00	1	{entry_joined}	{NULL}	{"{\\"sku\\": \\"print\\", \\"sale\\": \\"awaiting\\", \\"entry_id\\": \\"cad56bd1-ca68-4a18-85cb-55062393d498\\", \\"order_id\\": null, \\"quantity\\": 1}"}
53	58	2026-12-30 04:01:40.179224+00	1	{entry_joined}	{NULL}	{"{\\"sku\\": \\"print\\", \\"sale\\": \\"awaiting\\", \\"entry_id\\": \\"2b9095f9-749a-46a1-965a-c1dd573452b0\\", \\"order_id\\": null, \\"quantity\\": 1}"}
54	59	2026-12-30 04:01:40.20659+00	1	{entry_joined}	{NULL}	{"{\\"sku\\": \\"print\\", \\"sale\\": \\"awaiting\\", \\"entry_id\\": \\"ee2f8210-3361-4f45-96d1-27d157ef357f\\", \\"order_id\\": null, \\"quantity\\": 1}"}
55	60	2026-12-30 04:01:40.227144+00	1	{entry_joined}	{NULL}	{"{\\"sku\\": \\"print\\", \\"sale\\": \\"awaiting\\", \\"entry_id\\": \\"8c9420b2-3379-4020-a111-ecf7cdf17b35\\", \\"order_id\\": null, \\"quantity\\": 1}"}
56	61	2026-12-30 04:01:40.243113+00	1	{entry_joined}	{NULL}	{"{\\"sku\\": \\"print\\", \\"sale\\": \\"awaiting\\", \\"entry_id\\": \\"7f65995d-0b47-4d50-94a4-468848bb4678\\", \\"order_id\\": null, \\"quantity\\": 1}"}
57	62	2026-12-30 04:01:40.264196+00	1	{sale_created}	{NULL}	{"{\\"sale\\": \\"drawn\\", \\"actor\\": \\"admin:bfcb9170\\", \\"paused\\": false, \\"ends_at\\": null, \\"archived\\": false, \\"waitlist\\": {\\"max_offers\\": null, \\"offer_seconds\\": 600, \\"wait_for_value\\": false}, \\"starts_at\\": \\"2200-01-01T00:00:00Z\\", \\"per_buyer_limit\\": 1, \\"per_order_limit\\": null, \\"presale_starts_at\\": null}"}
58	63	2026-12-30 04:01:40.291432+00	1	{sku_created}	{NULL}	{"{\\"sku\\": \\"cap\\", \\"sale\\": \\"drawn\\", \\"uses\\": [], \\"actor\\": \\"admin:bfcb9170\\", \\"stock\\": 0, \\"segments\\": 1, \\"counts_as\\": 1}"}
59	64	2026-12-30 04:01:40.311181+00	1	{entry_joined}	{NULL}	{"{\\"sku\\": \\"cap\\", \\"sale\\": \\"drawn\\", \\"entry_id\\": \\"d464d351-fe87-46c3-a075-dd18637d0df4\\", \\"order_id\\": null, \\"quantity\\": 1}"}
60	65	2026-12-30 04:01:40.329813+00	1	{entry_joined}	{NULL}	{"{\\"sku\\": \\"cap\\", \\"sale\\": \\"drawn\\", \\"entry_id\\": \\"673470f8-cee9-4c60-af0c-e5b326660d34\\", \\"order_id\\": null, \\"quantity\\": 1}"}
61	66	2026-12-30 04:01:40.342595+00	1	{entry_joined}	{NULL}	{"{\\"sku\\": \\"cap\\", \\"sale\\": \\"drawn\\", \\"entry_id\\": \\"26a10cea-b291-4bc3-aef2-3746c5443f51\\", \\"order_id\\": null, \\"quantity\\": 1}"}
62	67	2026-12-30 04:01:40.3598+00	1	{entry_joined}	{NULL}	{"{\\"sku\\": \\"cap\\", \\"sale\\": \\"drawn\\", \\"entry_id\\": \\"4eda9f3d-546c-4011-b256-fd7d080570eb\\", \\"order_id\\": null, \\"quantity\\": 1}"}
63	68	2026-12-30 04:01:40.372316+00	1	{entry_joined}	{NULL}	{"{\\"sku\\": \\"cap\\", \\"sale\\": \\"drawn\\", \\"entry_id\\": \\"b9370c41-e67a-4df4-8412-ce969d7d8676\\", \\"order_id\\": null, \\"quantity\\": 1}"}
64	69	2026-12-30 04:01:40.379059+00	1	{entry_joined}	{NULL}	{"{\\"sku\\": \\"cap\\", \\"sale\\": \\"drawn\\", \\"entry_id\\": \\"0c99b043-8f7a-4672-8bfe-be3cb5833c6b\\", \\"order_id\\": null, \\"quantity\\": 1}"}
65	70	2026-12-30 04:01:40.390967+00	1	{entry_joined}	{NULL}	{"{\\"sku\\": \\"cap\\", \\"sale\\": \\"drawn\\", \\"entry_id\\": \\"693fd97b-7f73-4c49-8c13-eca9bdd79af7\\", \\"order_id\\": null, \\"quantity\\": 1}"}
66	71	2026-12-30 04:01:40.404364+00	1	{sale_updated}	{NULL}	{"{\\"sale\\": \\"awaiting\\", \\"actor\\": \\"admin:bfcb9170\\", \\"paused\\": false, \\"changed\\": [\\"starts_at\\"], \\"ends_at\\": null, \\"archived\\": false, \\"waitlist\\": {\\"max_offers\\": null, \\"offer_seconds\\": 600, \\"wait_for_value\\": true}, \\"starts_at\\": null, \\"per_buyer_limit\\": 1, \\"per_order_limit\\": null, \\"presale_starts_at\\": null}"}
73	82	2026-12-30 04:01:40.684811+00	1	{entry_joined}	{NULL}	{"{\\"sku\\": \\"cap\\", \\"sale\\": \\"drawn\\", \\"entry_id\\": \\"78d142e3-53dc-4839-981a-84d3de984b98\\", \\"order_id\\": null, \\"quantity\\": 1}"}
67	72	2026-12-30 04:01:40.413981+00	1	{sale_updated}	{NULL}	{"{\\"sale\\": \\"drawn\\", \\"actor\\": \\"admin:bfcb9170\\", \\"paused\\": false, \\"changed\\": [\\"starts_at\\"], \\"ends_at\\": null, \\"archived\\": false, \\"waitlist\\": {\\"max_offers\\": null, \\"offer_seconds\\": 600, \\"wait_for_value\\": false}, \\"starts_at\\": null, \\"per_buyer_limit\\": 1, \\"per_order_limit\\": null, \\"presale_starts_at\\": null}"}
68	73	2026-12-30 04:01:40.445815+00	1	{sale_drawn}	{NULL}	{"{\\"sale\\": \\"drawn\\", \\"seed\\": \\"8d1b30e22b4641f39853b73f885e00248f6534ee6cebe09592040f3ef12f5d99\\", \\"drawn_at\\": \\"2026-12-30T04:01:40.445815Z\\", \\"entrants\\": 7, \\"commitment\\": \\"1ef436e281e2280fc178b59a9c764d1813d162c12f5f87400da895ebef3c22ff\\", \\"public_value\\": \\"\\", \\"wait_for_value\\": false}"}
69	74	2026-12-30 04:01:40.47204+00	1	{stock_adjusted}	{NULL}	{"{\\"sku\\": \\"cap\\", \\"actor\\": \\"admin:bfcb9170\\", \\"delta\\": 2, \\"reason\\": null, \\"shortfall\\": 0}"}
70	78	2026-12-30 04:01:40.501003+00	4	{order_held,entry_offered,order_held,entry_offered}	{01a2c51c-5e95-7003-b964-2d49db24a5fe,NULL,01a2c51c-5e95-7003-b964-2d398476bcf9,NULL}	{NULL,"{\\"sku\\": \\"cap\\", \\"sale\\": \\"drawn\\", \\"entry_id\\": \\"4eda9f3d-546c-4011-b256-fd7d080570eb\\", \\"order_id\\": \\"01a2c51c-5e95-7003-b964-2d49db24a5fe\\", \\"quantity\\": 1, \\"expires_at\\": \\"2026-12-30T04:11:40.501003Z\\"}",NULL,"{\\"sku\\": \\"cap\\", \\"sale\\": \\"drawn\\", \\"entry_id\\": \\"b9370c41-e67a-4df4-8412-ce969d7d8676\\", \\"order_id\\": \\"01a2c51c-5e95-7003-b964-2d398476bcf9\\", \\"quantity\\": 1, \\"expires_at\\": \\"2026-12-30T04:11:40.501003Z\\"}"}
71	80	2026-12-30 04:01:40.606081+00	2	{order_confirmed,entry_bought}	{01a2c51c-5e95-7003-b964-2d49db24a5fe,NULL}	{"{\\"actor\\": \\"admin:bfcb9170\\", \\"previous_status\\": \\"held\\"}","{\\"sku\\": \\"cap\\", \\"sale\\": \\"drawn\\", \\"actor\\": \\"admin:bfcb9170\\", \\"entry_id\\": \\"4eda9f3d-546c-4011-b256-fd7d080570eb\\", \\"order_id\\": \\"01a2c51c-5e95-7003-b964-2d49db24a5fe\\", \\"quantity\\": 1}"}
72	81	2026-12-30 04:01:40.642219+00	1	{entry_joined}	{NULL}	{"{\\"sku\\": \\"cap\\", \\"sale\\": \\"drawn\\", \\"entry_id\\": \\"c5f5ba88-54ab-456a-a4ef-d479289c877f\\", \\"order_id\\": null, \\"quantity\\": 1}"}
74	83	2026-12-30 04:01:40.751317+00	1	{entry_cancelled}	{NULL}	{"{\\"sku\\": \\"cap\\", \\"sale\\": \\"drawn\\", \\"actor\\": \\"admin:bfcb9170\\", \\"entry_id\\": \\"c5f5ba88-54ab-456a-a4ef-d479289c877f\\", \\"order_id\\": null, \\"quantity\\": 1}"}
75	84	2026-12-30 04:01:40.785759+00	1	{buyer_erased}	{NULL}	{"{\\"actor\\": \\"admin:bfcb9170\\", \\"orders\\": 1, \\"entries\\": 1}"}
\.


--
-- Data for Name: installation; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.installation (id) FROM stdin;
070a990a-d291-464f-8592-169582695e83
\.


--
-- Data for Name: leases; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.leases (key, owner, expires_at, line) FROM stdin;
webhook:mailer	412ef0ed-e443-4529-bbc9-f6056935c55d	-infinity	{}
webhook:retired	57fdc100-5d49-4ef3-9ee0-41e019941c09	-infinity	{}
\.


--
-- Data for Name: order_index; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.order_index (kind, name, last_id, ids) FROM stdin;
sale	drop	01a2c51c-528f-73e7-b9d4-1cf4fb1b87d4	{01a2c51c-528f-73e7-b9d4-1cf4fb1b87d4}
sku	shoe	01a2c51c-528f-73e7-b9d4-1cf4fb1b87d4	{01a2c51c-528f-73e7-b9d4-1cf4fb1b87d4}
sku	靴下 007	01a2c51c-528f-73e7-b9d4-1cf4fb1b87d4	{01a2c51c-528f-73e7-b9d4-1cf4fb1b87d4}
sku	靴下 007	01a2c51c-5383-72e7-a166-07d701500b40	{01a2c51c-5383-72e7-a166-07d701500b40}
sale	drop	01a2c51c-53fa-71b0-82e7-c4f5237e9e4f	{01a2c51c-53fa-71b0-82e7-c4f5237e9e4f}
sku	shoe	01a2c51c-53fa-71b0-82e7-c4f5237e9e4f	{01a2c51c-53fa-71b0-82e7-c4f5237e9e4f}
sale	drop	01a2c51c-543e-70bd-a3f8-e4d8cd4c5eb0	{01a2c51c-543e-70bd-a3f8-e4d8cd4c5eb0}
sku	shoe	01a2c51c-543e-70bd-a3f8-e4d8cd4c5eb0	{01a2c51c-543e-70bd-a3f8-e4d8cd4c5eb0}
sale	drop	01a2c51c-54e2-702c-926a-e0070674dc1a	{01a2c51c-54e2-702c-926a-e0070674dc1a}
sku	shoe	01a2c51c-54e2-702c-926a-e0070674dc1a	{01a2c51c-54e2-702c-926a-e0070674dc1a}
sale	drop	01a2c51c-5508-71b2-8aba-552acd2ea9c9	{01a2c51c-5508-71b2-8aba-552acd2ea9c9}
sku	shoe	01a2c51c-5508-71b2-8aba-552acd2ea9c9	{01a2c51c-5508-71b2-8aba-552acd2ea9c9}
sale	drop	01a2c51c-5532-7026-b0b3-7d76599b80b7	{01a2c51c-5532-7026-b0b3-7d76599b80b7}
sku	shoe	01a2c51c-5532-7026-b0b3-7d76599b80b7	{01a2c51c-5532-7026-b0b3-7d76599b80b7}
sale	drop	01a2c51c-59a4-706a-89c3-67b6c8b03267	{01a2c51c-59a4-706a-89c3-67b6c8b03267}
sku	shoe	01a2c51c-59a4-706a-89c3-67b6c8b03267	{01a2c51c-59a4-706a-89c3-67b6c8b03267}
sale	members	01a2c51c-59d8-7294-93a9-22d2884a8144	{01a2c51c-59d8-7294-93a9-22d2884a8144}
sku	badge	01a2c51c-59d8-7294-93a9-22d2884a8144	{01a2c51c-59d8-7294-93a9-22d2884a8144}
sale	gig	01a2c51c-5aab-73c1-9f51-4252d725b998	{01a2c51c-5aab-73c1-9f51-4252d725b998}
sku	family	01a2c51c-5aab-73c1-9f51-4252d725b998	{01a2c51c-5aab-73c1-9f51-4252d725b998}
sale	gig	01a2c51c-5ae5-711d-85ad-edea92c5d664	{01a2c51c-5ae5-711d-85ad-edea92c5d664}
sku	family	01a2c51c-5ae5-711d-85ad-edea92c5d664	{01a2c51c-5ae5-711d-85ad-edea92c5d664}
sale	gig	01a2c51c-5b13-7267-a55c-a40c517705a2	{01a2c51c-5b13-7267-a55c-a40c517705a2}
sku	early	01a2c51c-5b13-7267-a55c-a40c517705a2	{01a2c51c-5b13-7267-a55c-a40c517705a2}
sku	vase	01a2c51c-5b48-737c-816f-6654397596a2	{01a2c51c-5b48-737c-816f-6654397596a2}
sku	fax	01a2c51c-5c2f-71fd-add3-dd001f0da957	{01a2c51c-5c2f-71fd-add3-dd001f0da957}
sale	drawn	01a2c51c-5e95-7003-b964-2d49db24a5fe	{01a2c51c-5e95-7003-b964-2d398476bcf9,01a2c51c-5e95-7003-b964-2d49db24a5fe}
sku	cap	01a2c51c-5e95-7003-b964-2d49db24a5fe	{01a2c51c-5e95-7003-b964-2d398476bcf9,01a2c51c-5e95-7003-b964-2d49db24a5fe}
\.


--
-- Data for Name: orders; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.orders (id, created_at, confirmed_at, expires_at, status, hold_seconds, key, reacquired, buyer, reference, skus, quantities, returned, sales, version, presale, allocation, entry_id, lapsed_at, counts_as, amended_at, first_skus, first_quantities) FROM stdin;
01a2c51c-528f-73e7-b9d4-1cf4fb1b87d4	2026-12-30 04:01:37.423999+00	2026-12-30 04:01:37.423999+00	\N	confirmed	\N	20a00f66-99f5-0cdf-bbda-358d295a8b70	f	ann	cart	{shoe,"靴下 007"}	{3,2}	{1,1}	{drop,NULL}	2074424065047661983	\N	\N	\N	\N	\N	\N	\N	\N
01a2c51c-5383-72e7-a166-07d701500b40	2026-12-30 04:01:37.667743+00	\N	2026-12-30 04:11:37.667743+00	held	600	3545a225-0611-77ff-3bbc-d9bf5694e1ce	f	bob	amended	{shoe}	{3}	\N	{drop}	797645750354750879	\N	\N	\N	\N	\N	2026-12-30 04:01:37.725235+00	{"靴下 007"}	{1}
01a2c51c-53fa-71b0-82e7-c4f5237e9e4f	2026-12-30 04:01:37.786432+00	\N	\N	cancelled	600	\N	f	cancelled	cancelled	{shoe}	{1}	\N	{drop}	1194670718429034789	\N	\N	\N	\N	\N	\N	\N	\N
01a2c51c-543e-70bd-a3f8-e4d8cd4c5eb0	2026-12-30 04:01:37.854189+00	2026-12-30 04:01:37.962042+00	\N	confirmed	60	\N	f	extended	extended	{shoe}	{1}	\N	{drop}	4270514943801127451	\N	\N	\N	\N	\N	\N	\N	\N
01a2c51c-54e2-702c-926a-e0070674dc1a	2026-12-30 04:01:38.018044+00	\N	2026-12-30 04:01:39.018044+00	expired	1	\N	f	lapsed	lapsed	{shoe}	{1}	\N	{drop}	3426131610301647245	\N	\N	\N	\N	\N	\N	\N	\N
01a2c51c-5508-71b2-8aba-552acd2ea9c9	2026-12-30 04:01:38.056434+00	\N	\N	cancelled	1	\N	f	refunded	refunded	{shoe}	{1}	\N	{drop}	791389556203605897	\N	\N	\N	2026-12-30 04:01:39.056434+00	\N	\N	\N	\N
01a2c51c-5532-7026-b0b3-7d76599b80b7	2026-12-30 04:01:38.098038+00	2026-12-30 04:01:39.213144+00	\N	confirmed	1	\N	t	paid-late	paid-late	{shoe}	{1}	\N	{drop}	433214434872673627	\N	\N	\N	2026-12-30 04:01:39.098038+00	\N	\N	\N	\N
01a2c51c-59d8-7294-93a9-22d2884a8144	2026-12-30 04:01:39.28866+00	2026-12-30 04:01:39.28866+00	\N	confirmed	\N	fac8cd7e-8bc5-41e9-d150-df789169496a	f	\N	\N	{badge}	{1}	\N	{members}	\N	t	\N	\N	\N	\N	\N	\N	\N
01a2c51c-5aab-73c1-9f51-4252d725b998	2026-12-30 04:01:39.499961+00	2026-12-30 04:01:39.499961+00	\N	confirmed	\N	\N	f	\N	\N	{family}	{1}	\N	{gig}	\N	\N	sponsor	\N	\N	{0}	\N	\N	\N
01a2c51c-5ae5-711d-85ad-edea92c5d664	2026-12-30 04:01:39.557285+00	2026-12-30 04:01:39.557285+00	\N	confirmed	\N	4d6bd1d8-c519-2544-c8f5-ff3c72666380	f	cat	family	{family}	{1}	\N	{gig}	\N	\N	\N	\N	\N	{4}	\N	\N	\N
01a2c51c-5b13-7267-a55c-a40c517705a2	2026-12-30 04:01:39.603615+00	2026-12-30 04:01:39.603615+00	\N	confirmed	\N	cb263ad5-0c61-5449-7dc7-275fe31ae50c	f	guest	guest	{early}	{2}	\N	{gig}	\N	\N	press	\N	\N	{0}	\N	\N	\N
01a2c51c-5b48-737c-816f-6654397596a2	2026-12-30 04:01:39.656892+00	\N	2026-12-30 04:11:39.656892+00	held	600	\N	f	\N	short	{vase}	{4}	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
01a2c51c-5c2f-71fd-add3-dd001f0da957	2026-12-30 04:01:39.887509+00	2026-12-30 04:01:39.887509+00	\N	confirmed	\N	\N	f	\N	\N	{fax}	{1}	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
01a2c51c-5e95-7003-b964-2d398476bcf9	2026-12-30 04:01:40.501003+00	\N	2026-12-30 04:11:40.501003+00	held	600	\N	f	fan 4	\N	{cap}	{1}	\N	{drawn}	\N	\N	\N	b9370c41-e67a-4df4-8412-ce969d7d8676	\N	\N	\N	\N	\N
01a2c51c-5e95-7003-b964-2d49db24a5fe	2026-12-30 04:01:40.501003+00	2026-12-30 04:01:40.606081+00	\N	confirmed	600	\N	f	fan 3	\N	{cap}	{1}	\N	{drawn}	3021302888178176225	\N	\N	4eda9f3d-546c-4011-b256-fd7d080570eb	\N	\N	\N	\N	\N
01a2c51c-59a4-706a-89c3-67b6c8b03267	2026-12-30 04:01:39.236106+00	2026-12-30 04:01:39.236106+00	\N	confirmed	\N	\N	f	\N	\N	{shoe}	{3}	\N	{drop}	1686166344621116457	\N	\N	\N	\N	\N	\N	\N	\N
\.


--
-- Data for Name: receipts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.receipts (key, fingerprint) FROM stdin;
37b0e1b3-b2af-cc27-c1e5-0f52c1e5a4ac	77f00eba-3573-b2ba-1fee-f0ba89900027
89ff4777-7921-31b7-6942-cbc637fa044f	457e9ec1-4df3-ea76-c8b5-1bfcc3d3e487
2f4abd54-f958-4d6c-f4a0-20aa8024c46a	ee73bea3-cb25-b17c-9c03-235ec9b5910d
04c77487-3b61-e4f8-c396-8d3f5869840d	8da3c2f1-8951-9df5-31aa-390a87b547b3
522e1d73-25de-1b75-ff49-c724b576fcd0	ba3e3921-570c-5ad7-0ed5-c71c364eaf8a
b5cb1389-6ef8-8f2d-8842-34794f21e901	ce799a82-d5d2-3aa8-9f3a-872a8f3b523f
ff291751-7ac7-8f9a-8182-bce9a7c954cc	3c23eefa-e7c2-6192-f927-661a0835f18c
\.


--
-- Data for Name: refusals_by_second; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.refusals_by_second (sale, at, orders) FROM stdin;
members	2026-12-30 04:01:39+00	1
\.


--
-- Data for Name: refusals_by_sku; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.refusals_by_sku (sale, sku, code, orders, units) FROM stdin;
members	badge	insufficient_stock	1	1
\.


--
-- Data for Name: sales; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.sales (sale, per_buyer_limit, starts_at, ends_at, paused, limit_since, version, per_order_limit, presale_starts_at, archived, sealed_at, rules_since, waitlist, waitlist_state) FROM stdin;
drawn	1	\N	\N	f	2026-12-30 04:01:40.268375+00	4377487215166363802	\N	\N	f	2026-12-30 04:01:40.413981+00	2026-12-30 04:01:40.416014+00	(600,,f)	(8d1b30e22b4641f39853b73f885e00248f6534ee6cebe09592040f3ef12f5d99,,"2026-12-30 04:01:40.445815+00",9,7,6,1,4,0)
awaiting	1	\N	\N	f	2026-12-30 04:01:40.108395+00	2066385955357277835	\N	\N	f	2026-12-30 04:01:40.404364+00	2026-12-30 04:01:40.406479+00	(600,,t)	(66de943415051a583e801d1850fb0a60ffefafd1e03097f34935baefcc65a5d1,,,5,5,5,0,0,0)
drop	3	2020-01-01 09:00:00+00	\N	f	2026-12-30 04:01:36.672098+00	1712052641672934628	\N	\N	f	2026-12-30 04:01:36.652169+00	2026-12-30 04:01:36.664856+00	\N	\N
members	\N	2200-01-01 00:00:00+00	\N	f	2026-12-30 04:01:39.263021+00	165198453198198968	\N	2020-01-01 00:00:00+00	f	2026-12-30 04:01:39.260133+00	2026-12-30 04:01:39.262776+00	\N	\N
gig	5	\N	\N	f	2026-12-30 04:01:39.343938+00	2917377411989628709	6	\N	f	2026-12-30 04:01:39.342471+00	2026-12-30 04:01:39.34368+00	\N	\N
upcoming	1	2200-01-01 00:00:00+00	\N	f	2026-12-30 04:01:39.944895+00	2922445210178565399	\N	\N	f	2026-12-30 04:01:39.942938+00	2026-12-30 04:01:39.944571+00	(600,,f)	(0cec3ec8358ece3fc7cb78022f4009c8c94f80031a242ac28337b462d35a0b39,,,5,5,5,0,0,0)
\.


--
-- Data for Name: sellouts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.sellouts (sale, sku, at) FROM stdin;
members	badge	2026-12-30 04:01:39.28866+00
drawn	cap	2026-12-30 04:01:40.501003+00
\.


--
-- Data for Name: sku_terms; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.sku_terms (sku, parts, quantities, capped, counts_as, archived, shown_in) FROM stdin;
early	{floor}	{1}	t	1	f	{}
floor	{}	{}	t	1	f	{gig}
family	{floor}	{4}	f	4	f	{}
fax	{}	{}	t	1	t	{}
\.


--
-- Data for Name: skus; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.skus (sku, sale, segments, supplied) FROM stdin;
shoe	drop	3	30
靴下 007	\N	1	19
badge	members	1	1
early	gig	1	30
floor	\N	1	100
family	gig	1	0
vase	\N	1	4
mug	\N	1	9
plate	\N	1	6
fax	\N	1	1
hoodie	upcoming	1	0
print	awaiting	1	0
cap	drawn	1	2
\.


--
-- Data for Name: stock; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.stock (sku, segment, stock, held, sold, version, allocated, shortfall) FROM stdin;
shoe	0	10	0	0	1428079370508422352	0	0
shoe	2	10	0	0	1428079370508422352	0	0
靴下 007	0	18	0	1	797645750354750879	0	0
shoe	1	0	3	7	1712052641672934628	0	0
badge	0	0	0	1	3819803993000887406	0	0
family	0	0	0	2	2917377411989628709	0	0
early	0	25	0	2	1384317153776035538	3	0
floor	0	87	0	10	1384317153776035538	3	0
vase	0	0	4	0	600139204919357541	0	3
mug	0	9	0	0	3671613020916206030	0	0
plate	0	6	0	0	3671613020916206030	0	0
fax	0	0	0	1	392435073297569376	0	0
hoodie	0	0	0	0	580582429196620318	0	0
print	0	0	0	0	2952452926056183140	0	0
cap	0	0	1	1	3021302888178176225	0	0
\.


--
-- Data for Name: webhooks; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhooks (name, after, until, salt, enabled, failures, retry_at, last_error, last_error_at, moved_by, moved_at) FROM stdin;
mailer	3	5	093ca064-0ff9-4c17-942d-c0ca33fc2d63	t	4	2026-12-30 04:01:45.966895+00	it gave no answer: Connection refused (os error 111)	2026-12-30 04:01:43.521061+00	\N	\N
retired	0	1	a06e6469-2611-4d19-97e2-1eda36371a80	f	1	\N	it answered 410 Gone, and is disabled until a seek	2026-12-30 04:01:37.405724+00	\N	\N
\.


--
-- Name: adjustments_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.adjustments_id_seq', 18, true);


--
-- Name: events_serial_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.events_serial_seq', 75, true);


--
-- Name: _sqlx_migrations _sqlx_migrations_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public._sqlx_migrations
    ADD CONSTRAINT _sqlx_migrations_pkey PRIMARY KEY (version);


--
-- Name: adjustments adjustments_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.adjustments
    ADD CONSTRAINT adjustments_pkey PRIMARY KEY (id);


--
-- Name: allocations allocations_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.allocations
    ADD CONSTRAINT allocations_pkey PRIMARY KEY (allocation);


--
-- Name: amended_index amended_index_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.amended_index
    ADD CONSTRAINT amended_index_pkey PRIMARY KEY (kind, name, id);


--
-- Name: buyer_totals buyer_totals_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.buyer_totals
    ADD CONSTRAINT buyer_totals_pkey PRIMARY KEY (sale, buyer);


--
-- Name: entries entries_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.entries
    ADD CONSTRAINT entries_pkey PRIMARY KEY (id);


--
-- Name: events events_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (serial);


--
-- Name: installation installation_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.installation
    ADD CONSTRAINT installation_pkey PRIMARY KEY (id);


--
-- Name: leases leases_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.leases
    ADD CONSTRAINT leases_pkey PRIMARY KEY (key);


--
-- Name: order_index order_index_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.order_index
    ADD CONSTRAINT order_index_pkey PRIMARY KEY (kind, name, last_id);


--
-- Name: orders orders_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.orders
    ADD CONSTRAINT orders_pkey PRIMARY KEY (id);


--
-- Name: receipts receipts_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.receipts
    ADD CONSTRAINT receipts_pkey PRIMARY KEY (key);


--
-- Name: refusals_by_second refusals_by_second_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.refusals_by_second
    ADD CONSTRAINT refusals_by_second_pkey PRIMARY KEY (sale, at);


--
-- Name: refusals_by_sku refusals_by_sku_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.refusals_by_sku
    ADD CONSTRAINT refusals_by_sku_pkey PRIMARY KEY (sale, sku, code);


--
-- Name: sales sales_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.sales
    ADD CONSTRAINT sales_pkey PRIMARY KEY (sale);


--
-- Name: sellouts sellouts_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.sellouts
    ADD CONSTRAINT sellouts_pkey PRIMARY KEY (sale, sku);


--
-- Name: sku_terms sku_terms_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.sku_terms
    ADD CONSTRAINT sku_terms_pkey PRIMARY KEY (sku);


--
-- Name: skus skus_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.skus
    ADD CONSTRAINT skus_pkey PRIMARY KEY (sku);


--
-- Name: stock stock_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.stock
    ADD CONSTRAINT stock_pkey PRIMARY KEY (sku, segment);


--
-- Name: webhooks webhooks_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhooks
    ADD CONSTRAINT webhooks_pkey PRIMARY KEY (name);


--
-- Name: adjustments_by_sku; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX adjustments_by_sku ON public.adjustments USING btree (sku, id);


--
-- Name: entries_by_change; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX entries_by_change ON public.entries USING btree (sale, changed) WHERE (changed IS NOT NULL);


--
-- Name: entries_by_number; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX entries_by_number ON public.entries USING btree (sale, number) WHERE (number > 0);


--
-- Name: entries_by_status; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX entries_by_status ON public.entries USING btree (sale, status, number) WHERE (status <> 'waiting'::public.entry_status);


--
-- Name: entries_drawn; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX entries_drawn ON public.entries USING btree (sale, rank) WHERE (rank < public.first_late());


--
-- Name: entries_waiting; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX entries_waiting ON public.entries USING btree (sale, sku, quantity, rank) WHERE (status = 'waiting'::public.entry_status);


--
-- Name: events_by_id; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX events_by_id ON public.events USING btree (last_id) WHERE (last_id IS NOT NULL);


--
-- Name: events_by_order; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX events_by_order ON public.events USING gin (public.event_orders(kinds, order_ids, details)) WITH (fastupdate=off) WHERE (last_id IS NOT NULL);


--
-- Name: events_to_number; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX events_to_number ON public.events USING btree (serial) WHERE (last_id IS NULL);


--
-- Name: holds_by_expiry; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX holds_by_expiry ON public.orders USING btree (expires_at) WHERE (status = 'held'::public.order_status);


--
-- Name: holds_by_payment; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX holds_by_payment ON public.orders USING btree (confirmed_at, created_at) WHERE (confirmed_at > created_at);


--
-- Name: one_live_entry_per_buyer; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX one_live_entry_per_buyer ON public.entries USING btree (buyer, sale, public.past_number(status, number));


--
-- Name: one_order_per_key; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX one_order_per_key ON public.orders USING btree (key) WHERE (key IS NOT NULL);


--
-- Name: orders_by_buyer; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX orders_by_buyer ON public.orders USING btree (public.order_week(created_at), buyer, created_at) WHERE (buyer IS NOT NULL);


--
-- Name: orders_by_reference; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX orders_by_reference ON public.orders USING btree (reference, id) WHERE (reference IS NOT NULL);


--
-- Name: orders_let_go; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX orders_let_go ON public.orders USING btree (status, id) WHERE (status = ANY (ARRAY['cancelled'::public.order_status, 'expired'::public.order_status]));


--
-- Name: sales_with_waitlist; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX sales_with_waitlist ON public.sales USING btree (sale) WHERE ((waitlist).offer_seconds IS NOT NULL);


--
-- Name: skus_by_sale; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX skus_by_sale ON public.skus USING btree (sale, sku) WHERE (sale IS NOT NULL);


--
-- Name: orders totals_on_delete; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER totals_on_delete AFTER DELETE ON public.orders REFERENCING OLD TABLE AS before FOR EACH STATEMENT EXECUTE FUNCTION public.follow_orders();


--
-- Name: orders totals_on_insert; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER totals_on_insert AFTER INSERT ON public.orders REFERENCING NEW TABLE AS after FOR EACH STATEMENT EXECUTE FUNCTION public.follow_orders();


--
-- Name: orders totals_on_update; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER totals_on_update AFTER UPDATE ON public.orders REFERENCING OLD TABLE AS before NEW TABLE AS after FOR EACH STATEMENT EXECUTE FUNCTION public.follow_orders();


--
-- Name: adjustments adjustments_sku_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.adjustments
    ADD CONSTRAINT adjustments_sku_fkey FOREIGN KEY (sku) REFERENCES public.skus(sku);


--
-- Name: sku_terms sku_terms_sku_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.sku_terms
    ADD CONSTRAINT sku_terms_sku_fkey FOREIGN KEY (sku) REFERENCES public.skus(sku);


--
-- Name: skus skus_sale_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.skus
    ADD CONSTRAINT skus_sale_fkey FOREIGN KEY (sale) REFERENCES public.sales(sale);


--
-- Name: stock stock_sku_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.stock
    ADD CONSTRAINT stock_sku_fkey FOREIGN KEY (sku) REFERENCES public.skus(sku);


--
-- PostgreSQL database dump complete
--

