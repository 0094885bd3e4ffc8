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
-- Name: adjustment_row; Type: TYPE; Schema: public; Owner: -
--

CREATE TYPE public.adjustment_row AS (
	sku text,
	delta bigint,
	reason text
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
    'order_returned'
);


--
-- Name: lease_place; Type: TYPE; Schema: public; Owner: -
--

CREATE TYPE public.lease_place AS (
	owner uuid,
	until timestamp with time zone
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
-- Name: order_status; Type: TYPE; Schema: public; Owner: -
--

CREATE TYPE public.order_status AS ENUM (
    'held',
    'confirmed',
    'cancelled',
    'expired'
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
-- Name: receipt_row; Type: TYPE; Schema: public; Owner: -
--

CREATE TYPE public.receipt_row AS (
	key uuid,
	fingerprint uuid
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
-- Name: total_row; Type: TYPE; Schema: public; Owner: -
--

CREATE TYPE public.total_row AS (
	sale text,
	buyer text,
	units bigint
);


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
            WHERE o.buyer = ANY (buyer_names) AND o.buyer IS NOT NULL
                AND o.status NOT IN ('cancelled', 'expired') AND line.sale = ANY (sale_names)
            GROUP BY line.sale, o.buyer);
    END IF;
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


SET default_tablespace = '';

SET default_table_access_method = heap;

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
    sales text[] COLLATE pg_catalog."C"
);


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
    at timestamp with time zone NOT NULL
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
    CONSTRAINT limit_is_positive CHECK ((per_buyer_limit > 0)),
    CONSTRAINT window_is_not_empty CHECK ((starts_at < ends_at))
)
WITH (fillfactor='50');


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
    CONSTRAINT held_not_negative CHECK ((held >= 0)),
    CONSTRAINT sold_not_negative CHECK ((sold >= 0)),
    CONSTRAINT stock_not_negative CHECK ((stock >= 0))
)
WITH (fillfactor='50');


--
-- Data for Name: _sqlx_migrations; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public._sqlx_migrations (version, description, installed_on, success, checksum, execution_time) FROM stdin;
1	schema	2026-12-26 03:05:14.563075+00	t	\\x2ff5442628c3dce500686371e825ccbcb0f968b9585510289c33d4df882205075ce6bc454d69fcf1a51621431e1117f5	94190730
2	write path	2026-12-26 03:05:14.658298+00	t	\\x655d0e0b7bbdf1136fb24508e167108669d98701e74697f4a57f9eabd0b5a82f93ceb20b0ec6a8b74f839b68ed032209	5013348
3	leases	2026-12-26 03:05:14.664112+00	t	\\x8924b0b6eeb586f34f97e05b08140e8792e83813ed20acba0d81c3fab7e560f3f578b55b8dbc62c8f56f00f0aca2bef5	15982608
\.


--
-- Data for Name: adjustments; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.adjustments (id, sku, delta, reason, at) FROM stdin;
1	运动鞋 42	20	\N	2026-12-26 03:05:14.794991+00
2	007	10	\N	2026-12-26 03:05:14.805627+00
3	007	5	delivery	2026-12-26 03:05:14.816194+00
\.


--
-- Data for Name: events; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.events (serial, last_id, at, size, kinds, order_ids, details) FROM stdin;
1	1	2026-12-26 03:05:14.783268+00	1	{sale_created}	{NULL}	{"{\\"sale\\": \\"drop\\", \\"paused\\": false, \\"ends_at\\": null, \\"starts_at\\": \\"2020-01-01T09:00:00Z\\", \\"per_buyer_limit\\": 3}"}
2	2	2026-12-26 03:05:14.794991+00	1	{sku_created}	{NULL}	{"{\\"sku\\": \\"运动鞋 42\\", \\"sale\\": \\"drop\\", \\"stock\\": 20, \\"segments\\": 3}"}
3	3	2026-12-26 03:05:14.805627+00	1	{sku_created}	{NULL}	{"{\\"sku\\": \\"007\\", \\"sale\\": null, \\"stock\\": 10, \\"segments\\": 1}"}
4	4	2026-12-26 03:05:14.816194+00	1	{stock_adjusted}	{NULL}	{"{\\"sku\\": \\"007\\", \\"delta\\": 5, \\"reason\\": \\"delivery\\"}"}
5	5	2026-12-26 03:05:14.826176+00	1	{order_confirmed}	{01a2b04f-454a-70b0-ae32-2b6118208657}	{NULL}
6	6	2026-12-26 03:05:14.835277+00	1	{order_returned}	{01a2b04f-454a-70b0-ae32-2b6118208657}	{"{\\"items\\": [{\\"sku\\": \\"运动鞋 42\\", \\"quantity\\": 1}]}"}
7	7	2026-12-26 03:05:14.839897+00	1	{order_held}	{01a2b04f-4557-7381-8a1f-81df615cc0c9}	{NULL}
8	8	2026-12-26 03:05:14.843801+00	1	{order_cancelled}	{01a2b04f-4557-7381-8a1f-81df615cc0c9}	{NULL}
9	9	2026-12-26 03:05:14.846842+00	1	{order_held}	{01a2b04f-455e-734a-9413-e01efa3d2d29}	{NULL}
10	10	2026-12-26 03:05:14.850033+00	1	{order_held}	{01a2b04f-4562-7021-a72a-e5a6f1809dac}	{NULL}
11	\N	2026-12-26 03:05:16.005174+00	2	{order_expired,order_expired}	{01a2b04f-455e-734a-9413-e01efa3d2d29,01a2b04f-4562-7021-a72a-e5a6f1809dac}	{NULL,NULL}
12	\N	2026-12-26 03:05:16.054803+00	1	{order_confirmed}	{01a2b04f-455e-734a-9413-e01efa3d2d29}	{"{\\"previous_status\\": \\"expired\\"}"}
13	\N	2026-12-26 03:05:16.067285+00	1	{order_held}	{01a2b04f-4a23-711d-b4c5-c4e64e41fdcd}	{NULL}
\.


--
-- Data for Name: installation; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.installation (id) FROM stdin;
c40a2e3b-a60a-4bba-a842-5f540fced282
\.


--
-- Data for Name: leases; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.leases (key, owner, expires_at, line) FROM stdin;
\.


--
-- Data for Name: order_index; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.order_index (kind, name, last_id, ids) FROM stdin;
sale	drop	01a2b04f-454a-70b0-ae32-2b6118208657	{01a2b04f-454a-70b0-ae32-2b6118208657}
sku	007	01a2b04f-454a-70b0-ae32-2b6118208657	{01a2b04f-454a-70b0-ae32-2b6118208657}
sku	运动鞋 42	01a2b04f-454a-70b0-ae32-2b6118208657	{01a2b04f-454a-70b0-ae32-2b6118208657}
sku	007	01a2b04f-4557-7381-8a1f-81df615cc0c9	{01a2b04f-4557-7381-8a1f-81df615cc0c9}
sku	007	01a2b04f-455e-734a-9413-e01efa3d2d29	{01a2b04f-455e-734a-9413-e01efa3d2d29}
sku	007	01a2b04f-4562-7021-a72a-e5a6f1809dac	{01a2b04f-4562-7021-a72a-e5a6f1809dac}
sku	007	01a2b04f-4a23-711d-b4c5-c4e64e41fdcd	{01a2b04f-4a23-711d-b4c5-c4e64e41fdcd}
\.


--
-- Data for Name: orders; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.orders (id, created_at, confirmed_at, expires_at, status, hold_seconds, key, reacquired, buyer, reference, skus, quantities, returned, sales) FROM stdin;
01a2b04f-454a-70b0-ae32-2b6118208657	2026-12-26 03:05:14.826176+00	2026-12-26 03:05:14.826176+00	\N	confirmed	\N	38e7b697-2cd7-433d-d8ad-14107e06479b	f	ann	cart-1	{"运动鞋 42",007}	{3,1}	{1,0}	{drop,NULL}
01a2b04f-4557-7381-8a1f-81df615cc0c9	2026-12-26 03:05:14.839897+00	\N	\N	cancelled	600	\N	f	\N	\N	{007}	{1}	\N	\N
01a2b04f-4562-7021-a72a-e5a6f1809dac	2026-12-26 03:05:14.850033+00	\N	2026-12-26 03:05:15.850033+00	expired	1	\N	f	\N	\N	{007}	{1}	\N	\N
01a2b04f-455e-734a-9413-e01efa3d2d29	2026-12-26 03:05:14.846842+00	2026-12-26 03:05:16.054803+00	\N	confirmed	1	\N	t	\N	\N	{007}	{1}	\N	\N
01a2b04f-4a23-711d-b4c5-c4e64e41fdcd	2026-12-26 03:05:16.067285+00	\N	2026-12-26 03:05:21.067285+00	held	5	\N	f	\N	\N	{007}	{1}	\N	\N
\.


--
-- Data for Name: receipts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.receipts (key, fingerprint) FROM stdin;
54662ea1-ed38-fbe2-7c93-579a4f478686	de9d7b2d-1238-d613-fd95-7cbb2da14524
26d24b24-9f07-738f-156a-7da0d43ac65c	f3cd4fa1-5a12-6751-af4e-e170859f198c
\.


--
-- Data for Name: sales; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.sales (sale, per_buyer_limit, starts_at, ends_at, paused, limit_since, version) FROM stdin;
drop	3	2020-01-01 09:00:00+00	\N	f	2026-12-26 03:05:14.788439+00	2
\.


--
-- Data for Name: skus; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.skus (sku, sale, segments, supplied) FROM stdin;
运动鞋 42	drop	3	20
007	\N	1	15
\.


--
-- Data for Name: stock; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.stock (sku, segment, stock, held, sold, version) FROM stdin;
运动鞋 42	0	6	0	2	2
运动鞋 42	1	6	0	0	2
运动鞋 42	2	6	0	0	3
007	0	12	1	2	11
\.


--
-- Name: adjustments_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.adjustments_id_seq', 3, true);


--
-- Name: events_serial_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.events_serial_seq', 13, true);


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
-- Name: sales sales_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.sales
    ADD CONSTRAINT sales_pkey PRIMARY KEY (sale);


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
-- Name: events_by_id; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX events_by_id ON public.events USING btree (last_id) WHERE (last_id IS NOT NULL);


--
-- Name: events_to_number; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX events_to_number ON public.events USING btree (serial) WHERE (last_id IS NULL);


--
-- Name: holds_by_expiry; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX holds_by_expiry ON public.orders USING btree (expires_at) WHERE (status = 'held'::public.order_status);


--
-- Name: one_order_per_key; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX one_order_per_key ON public.orders USING btree (key) WHERE (key IS NOT NULL);


--
-- Name: orders_by_buyer; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX orders_by_buyer ON public.orders USING btree (buyer, id) WHERE (buyer IS NOT NULL);


--
-- Name: orders_by_reference; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX orders_by_reference ON public.orders USING btree (reference, id) WHERE (reference IS NOT NULL);


--
-- Name: orders_let_go; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX orders_let_go ON public.orders USING btree (status, id) WHERE (status = ANY (ARRAY['cancelled'::public.order_status, 'expired'::public.order_status]));


--
-- Name: skus_by_sale; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX skus_by_sale ON public.skus USING btree (sale, sku) WHERE (sale IS NOT NULL);


--
-- Name: adjustments adjustments_sku_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.adjustments
    ADD CONSTRAINT adjustments_sku_fkey FOREIGN KEY (sku) REFERENCES public.skus(sku);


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

