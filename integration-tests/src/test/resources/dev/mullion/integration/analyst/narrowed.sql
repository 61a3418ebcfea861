-- Shows sqlsmith only the functions and operators of an analyst's types.
CREATE SCHEMA narrowed;
CREATE FUNCTION narrowed.is_plain(oid, oid) RETURNS boolean LANGUAGE sql
    RETURN $2 = ANY ('{bool,int4,int8,numeric,float8,text,date,timestamp,timestamptz,interval}'::regtype[]);
-- It asks for the operators whose three types are each <> 0.
CREATE OPERATOR narrowed.<> (LEFTARG = oid, RIGHTARG = oid, FUNCTION = narrowed.is_plain);
-- A plain view would be among the tables that it reads.
CREATE MATERIALIZED VIEW narrowed.pg_proc AS
    SELECT * FROM pg_catalog.pg_proc
    WHERE upper(proname) = ANY ('{:names}')
      AND (SELECT bool_and(narrowed.is_plain(0, t)) FROM unnest(proargtypes::oid[] || prorettype) t);
ALTER DATABASE smith_false SET search_path = narrowed, pg_catalog, public;
