-- Keeping track of the store's functions in `installation`, and of who may use them and the tables.
-- A statement that gives text gives commands to run.

-- name: are_installed
SELECT routines_digest IS NOT DISTINCT FROM $digest
    AND NOT EXISTS (SELECT FROM unnest(routines) signature WHERE to_regprocedure(signature) IS NULL)
FROM installation

-- name: drop_each
-- The column is missing before the first installation.
SELECT format('DROP FUNCTION %s', to_regprocedure(signature))
FROM installation i, jsonb_array_elements_text(to_jsonb(i) -> 'routines') signature
WHERE to_regprocedure(signature) IS NOT NULL

-- name: record
UPDATE installation SET
    routines_digest = $digest,
    routines = ARRAY(SELECT oid::regprocedure::text FROM pg_proc WHERE xmin = pg_current_xact_id()::xid)

-- name: revoke_table_defaults
-- A role that has other privileges than the defaults give it was granted them on purpose, and keeps them.
WITH tables AS (SELECT to_regclass(name) AS id FROM unnest($tables) name),
relations AS (
    SELECT * FROM pg_class WHERE oid IN (SELECT id FROM tables)
        OR relkind = 'S' AND oid IN (
            SELECT objid FROM pg_depend WHERE classid = 'pg_class'::regclass AND refobjid IN (SELECT id FROM tables))
)
SELECT format('REVOKE ALL ON %s FROM %s CASCADE', r.oid::regclass,
              CASE held.grantee WHEN 0 THEN 'PUBLIC' ELSE held.grantee::regrole::text END)
FROM relations r, LATERAL (
    SELECT grantee, array_agg(DISTINCT privilege_type) AS privileges FROM aclexplode(r.relacl) GROUP BY grantee
) held
WHERE held.grantee <> r.relowner AND held.privileges = (
    SELECT array_agg(DISTINCT privilege_type) FROM pg_default_acl, aclexplode(defaclacl) given
    WHERE defaclrole = r.relowner AND defaclnamespace IN (0, r.relnamespace) AND given.grantee = held.grantee
        AND defaclobjtype = CASE r.relkind WHEN 'S' THEN 'S' ELSE 'r' END::"char")

-- name: grant_functions
-- A function has its caller's rights, so it goes to whoever has been granted `orders`, and to nobody else.
-- Those that are named here define indexes, and come from the migrations.
WITH functions AS (
    SELECT * FROM pg_proc WHERE oid IN (
        SELECT unnest(routines)::regprocedure FROM installation
        UNION ALL SELECT unnest('{order_moment,event_orders,past_number,first_late}'::regproc[])::oid)
)
SELECT format(command, id::regprocedure, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END)
FROM (
    SELECT 1, 'REVOKE ALL ON FUNCTION %s FROM %s CASCADE', oid, grantee
    FROM functions, aclexplode(coalesce(proacl, acldefault('f', proowner))) WHERE grantee <> proowner
    UNION
    SELECT 2, 'GRANT EXECUTE ON FUNCTION %s TO %s', f.oid, unnest(array_agg(grantee) || t.relowner)
    FROM functions f, pg_class t LEFT JOIN aclexplode(t.relacl) ON true
    WHERE t.oid = 'orders'::regclass GROUP BY f.oid, t.relowner
) commands (step, command, id, grantee)
WHERE grantee IS NOT NULL ORDER BY step
