-- Queries of the shapes that tools send to a catalog. They are model-written, and were not captured from the tools.
-- PostgreSQL answers each for its own tables, and Mullion must give the same rows for them. A blank line ends a query.

-- Npgsql: base types and their arrays, told apart by the function that receives them
SELECT s.nspname, k.oid, k.typname, k.sort, k.typnotnull, k.inside FROM (
  SELECT t.oid, t.typnamespace, t.typname, t.typnotnull, r.relkind,
    CASE WHEN f.proname = 'array_recv' THEN 'a' ELSE t.typtype END AS sort,
    CASE WHEN f.proname = 'array_recv' THEN t.typelem WHEN t.typtype = 'r' THEN rngsubtype
      WHEN t.typtype = 'm' THEN (SELECT rngtypid FROM pg_range WHERE rngmultitypid = t.oid) WHEN t.typtype = 'd' THEN t.typbasetype END AS inside
  FROM pg_type AS t LEFT JOIN pg_class AS r ON (r.oid = t.typrelid) LEFT JOIN pg_proc AS f ON f.oid = t.typreceive
  LEFT JOIN pg_range ON (pg_range.rngtypid = t.oid)) AS k
JOIN pg_namespace AS s ON (s.oid = typnamespace) LEFT JOIN pg_type AS e ON e.oid = inside
WHERE (sort IN ('b', 'r', 'e') OR (sort = 'c' AND relkind = 'c') OR (sort = 'a' AND e.typtype = 'b'))
  AND k.typname ~ '^_?(bool|int[248]|text|numeric|timestamptz|uuid|jsonb|interval|bytea)$'
ORDER BY CASE WHEN sort IN ('b', 'e') THEN 0 WHEN sort = 'a' THEN 4 END, k.oid

-- Npgsql: the fields of composite types, and the labels of enums
SELECT (SELECT count(*) FROM pg_type AS t JOIN pg_class AS r ON (r.oid = t.typrelid) JOIN pg_attribute AS a ON (a.attrelid = t.typrelid)
    WHERE t.typtype = 'c' AND r.relkind = 'c' AND attnum > 0 AND NOT attisdropped),
  (SELECT count(enumlabel) FROM pg_enum JOIN pg_type ON pg_type.oid = enumtypid)

-- Npgsql: what it sends when a pooled connection is given back
SET SESSION AUTHORIZATION DEFAULT; RESET ALL; CLOSE ALL; UNLISTEN *; SELECT pg_advisory_unlock_all(); DISCARD SEQUENCES; DISCARD TEMP; SELECT 1

-- Power BI: the character set
select character_set_name from INFORMATION_SCHEMA.character_sets

-- Power BI: tables
select TABLE_SCHEMA, TABLE_NAME, TABLE_TYPE from INFORMATION_SCHEMA.tables
where TABLE_SCHEMA not in ('information_schema', 'pg_catalog') order by TABLE_SCHEMA, TABLE_NAME

-- Power BI: columns
select COLUMN_NAME, ORDINAL_POSITION, IS_NULLABLE, case when (data_type like '%unsigned%') then DATA_TYPE || '!' else DATA_TYPE end as DATA_TYPE
from INFORMATION_SCHEMA.columns where TABLE_SCHEMA = 'public' and TABLE_NAME = 'orders' order by TABLE_SCHEMA, TABLE_NAME, ORDINAL_POSITION

-- Power BI: relationships
select one.TABLE_NAME, one.COLUMN_NAME as PK, many.COLUMN_NAME as FK, many.ORDINAL_POSITION, link.CONSTRAINT_SCHEMA || '_' || link.CONSTRAINT_NAME as LINK
from (select distinct constraint_schema, constraint_name, unique_constraint_schema, unique_constraint_name from INFORMATION_SCHEMA.REFERENTIAL_CONSTRAINTS) link
inner join INFORMATION_SCHEMA.KEY_COLUMN_USAGE many on link.CONSTRAINT_SCHEMA = many.CONSTRAINT_SCHEMA and link.CONSTRAINT_NAME = many.CONSTRAINT_NAME
inner join INFORMATION_SCHEMA.KEY_COLUMN_USAGE one on link.UNIQUE_CONSTRAINT_SCHEMA = one.CONSTRAINT_SCHEMA and link.UNIQUE_CONSTRAINT_NAME = one.CONSTRAINT_NAME
where many.TABLE_SCHEMA = 'public' and one.ORDINAL_POSITION = many.ORDINAL_POSITION order by LINK, many.ORDINAL_POSITION

-- Power BI: keys
select c.CONSTRAINT_NAME, u.COLUMN_NAME, u.ORDINAL_POSITION, case when c.CONSTRAINT_TYPE = 'PRIMARY KEY' then 'Y' else 'N' end as PRIMARY_KEY
from INFORMATION_SCHEMA.table_constraints c inner join INFORMATION_SCHEMA.key_column_usage u
  on c.CONSTRAINT_SCHEMA = u.CONSTRAINT_SCHEMA and c.CONSTRAINT_NAME = u.CONSTRAINT_NAME and c.TABLE_NAME = u.TABLE_NAME
where c.TABLE_SCHEMA in ('public', 'hr') and c.CONSTRAINT_TYPE in ('PRIMARY KEY', 'UNIQUE') order by 1, u.ORDINAL_POSITION

-- Grafana: the version, and whether an extension is there
SELECT current_setting('server_version_num')::int / 100 >= 1200, (SELECT extversion FROM pg_extension WHERE extname = 'timescaledb')

-- Grafana: tables, qualified unless their schema is on the path
SELECT CASE WHEN quote_ident(table_schema) IN (
    SELECT CASE WHEN trim(p[n]) = '"$user"' THEN user ELSE trim(p[n]) END
    FROM generate_series(array_lower(string_to_array(current_setting('search_path'), ','), 1),
        array_upper(string_to_array(current_setting('search_path'), ','), 1)) AS n, string_to_array(current_setting('search_path'), ',') p)
  THEN quote_ident(table_name) ELSE quote_ident(table_schema) || '.' || quote_ident(table_name) END AS "table"
FROM information_schema.tables WHERE quote_ident(table_schema) NOT IN ('information_schema', 'pg_catalog') ORDER BY 1

-- Grafana: the columns of a table whose name it takes apart
SELECT quote_ident(column_name) AS "column", data_type AS "type" FROM information_schema.columns
WHERE CASE WHEN array_length(parse_ident('hr.staff'), 1) = 2
  THEN quote_ident(table_name) = (parse_ident('hr.staff'))[2] AND quote_ident(table_schema) = (parse_ident('hr.staff'))[1]
  ELSE quote_ident(table_name) = 'hr.staff' END ORDER BY 1

-- Grafana: a panel
SELECT floor(extract(epoch from "ts") / 3600) * 3600 AS "time", count(*) FROM orders
WHERE "ts" BETWEEN '2026-01-01T00:00:00Z' AND '2026-01-01T02:30:00.5Z' GROUP BY 1 ORDER BY 1

-- Metabase: tables, with comments and estimates
SELECT "n"."nspname", "c"."relname", CASE "c"."relkind" WHEN 'r' THEN 'TABLE' WHEN 'v' THEN 'VIEW' ELSE NULL END AS "type", "d"."description",
  NULLIF("s"."n_live_tup", "s"."n_live_tup") AS "estimate"
FROM "pg_catalog"."pg_class" AS "c" INNER JOIN "pg_catalog"."pg_namespace" AS "n" ON "c"."relnamespace" = "n"."oid"
LEFT JOIN "pg_catalog"."pg_description" AS "d" ON ("c"."oid" = "d"."objoid") AND ("d"."objsubid" = 0) AND ("d"."classoid" = 'pg_class'::regclass)
LEFT JOIN "pg_stat_user_tables" AS "s" ON ("n"."nspname" = "s"."schemaname") AND ("c"."relname" = "s"."relname")
WHERE "n"."nspname" !~ '^pg_' AND "n"."nspname" <> 'information_schema' AND c.relkind IN ('r', 'p', 'v', 'f', 'm') ORDER BY "type", 1, 2

-- Metabase: what may be read
WITH listed AS (SELECT schemaname, tablename FROM pg_catalog.pg_tables UNION SELECT schemaname, viewname FROM pg_catalog.pg_views
  UNION SELECT schemaname, matviewname FROM pg_catalog.pg_matviews)
SELECT schemaname, tablename, pg_catalog.has_any_column_privilege(current_user, '"' || replace(schemaname, '"', '""') || '"."' || tablename || '"', 'select') AS "select"
FROM listed WHERE schemaname !~ '^pg_' AND schemaname <> 'information_schema' AND pg_catalog.has_schema_privilege(current_user, schemaname, 'usage') ORDER BY 1, 2

-- Metabase: fields
SELECT c.table_name, c.column_name, CASE WHEN c.udt_schema IN ('public', 'pg_catalog') THEN FORMAT('%s', c.udt_name) ELSE FORMAT('"%s"."%s"', c.udt_schema, c.udt_name) END,
  c.ordinal_position - 1 AS position, k.column_name IS NOT NULL AS "pk?",
  COL_DESCRIPTION(CAST(CAST(FORMAT('%I.%I', CAST(c.table_schema AS TEXT), CAST(c.table_name AS TEXT)) AS REGCLASS) AS OID), c.ordinal_position) AS remark,
  (column_default IS NULL OR LOWER(column_default) = 'null') AND is_nullable = 'NO' AND NOT (is_identity <> 'NO') AS required
FROM information_schema.columns AS c LEFT JOIN (SELECT t.table_schema, t.table_name, u.column_name FROM information_schema.table_constraints AS t
    INNER JOIN information_schema.key_column_usage AS u ON t.constraint_name = u.constraint_name AND t.table_schema = u.table_schema
    WHERE t.constraint_type = 'PRIMARY KEY') AS k ON c.table_schema = k.table_schema AND c.table_name = k.table_name AND c.column_name = k.column_name
WHERE c.table_schema !~ '^information_schema|pg_' AND c.table_schema IN ('public', 'hr') ORDER BY 1, position

-- Metabase: foreign keys
SELECT many.relname, a.attname, one.relname, b.attname FROM pg_constraint AS c
INNER JOIN pg_class AS many ON c.conrelid = many.oid INNER JOIN pg_namespace AS n ON c.connamespace = n.oid
INNER JOIN pg_attribute AS a ON c.conrelid = a.attrelid INNER JOIN pg_class AS one ON c.confrelid = one.oid INNER JOIN pg_attribute AS b ON c.confrelid = b.attrelid
WHERE n.nspname !~ '^pg_' AND c.contype = 'f'::char AND a.attnum = ANY(c.conkey) AND b.attnum = ANY(c.confkey) ORDER BY 1, 2, 4

-- Metabase: the first column of each index
SELECT x.relname, TRIM(BOTH '"' FROM pg_catalog.pg_get_indexdef(x.index, x.place, FALSE)) FROM (
  SELECT t.relname, i.indexrelid AS index, (information_schema._pg_expandarray(i.indkey)).n AS place
  FROM pg_catalog.pg_class AS t INNER JOIN pg_catalog.pg_namespace AS n ON t.relnamespace = n.oid INNER JOIN pg_catalog.pg_index AS i ON t.oid = i.indrelid
  WHERE pg_catalog.pg_get_expr(i.indpred, i.indrelid) IS NULL AND n.nspname IN ('public', 'hr')) AS x WHERE x.place = 1 ORDER BY 1, 2

-- DBeaver: the session
SELECT current_schema(), session_user = current_user, (SELECT string_agg(word, ',' ORDER BY word) FROM pg_catalog.pg_get_keywords() WHERE word <> ALL ('{all,and}'::text[]) AND word LIKE 'whe%')

-- DBeaver: schemas
SELECT x.nspname, x.description FROM (SELECT n.oid AS id, n.*, d.description FROM pg_catalog.pg_namespace n
  LEFT OUTER JOIN pg_catalog.pg_description d ON d.objoid = n.oid AND d.objsubid = 0 AND d.classoid = 'pg_namespace'::regclass) x WHERE nspname = 'hr'

-- DBeaver: types
SELECT t.oid, t.typname, t.typlen, t.typcategory, c.relkind, format_type(nullif(t.typbasetype, 0), t.typtypmod) AS base FROM pg_catalog.pg_type t
LEFT OUTER JOIN pg_catalog.pg_type e ON e.oid = t.typelem LEFT OUTER JOIN pg_catalog.pg_class c ON c.oid = t.typrelid LEFT OUTER JOIN pg_catalog.pg_description d ON t.oid = d.objoid
WHERE t.typname IN ('int4', '_text', 'numeric', 'timestamptz') AND (c.relkind IS NULL OR c.relkind = 'c') AND (e.typcategory IS NULL OR e.typcategory <> 'C') ORDER BY 1

-- DBeaver: tables
SELECT c.relname, c.relkind, c.relhasindex, c.relpersistence, d.description, pg_catalog.pg_get_expr(c.relpartbound, c.oid), pg_catalog.pg_get_partkeydef(c.oid)
FROM pg_catalog.pg_class c LEFT OUTER JOIN pg_catalog.pg_description d ON d.objoid = c.oid AND d.objsubid = 0 AND d.classoid = 'pg_class'::regclass
WHERE c.relnamespace = 'public'::regnamespace AND c.relkind NOT IN ('i', 'I', 'c') ORDER BY 1

-- DBeaver: columns
SELECT c.relname, a.attname, a.attnum, a.atttypid, a.atttypmod, a.attnotnull, pg_catalog.pg_get_expr(f.adbin, f.adrelid, true), d.description, p.objid
FROM pg_catalog.pg_attribute a INNER JOIN pg_catalog.pg_class c ON (a.attrelid = c.oid)
LEFT OUTER JOIN pg_catalog.pg_attrdef f ON (a.attrelid = f.adrelid AND a.attnum = f.adnum)
LEFT OUTER JOIN pg_catalog.pg_description d ON (c.oid = d.objoid AND a.attnum = d.objsubid)
LEFT OUTER JOIN pg_depend p ON p.refobjid = a.attrelid AND p.deptype = 'i' AND p.refobjsubid = a.attnum AND p.classid = p.refclassid
WHERE NOT a.attisdropped AND a.attnum > 0 AND c.relkind NOT IN ('i', 'I', 'c') AND c.oid = 'customers'::regclass ORDER BY a.attnum

-- DBeaver: constraints
SELECT c.conname, c.contype, c.conkey, c.confkey, c.confdeltype, t.relname, c.confrelid::regclass, pg_get_constraintdef(c.oid),
  CASE WHEN c.contype = 'c' THEN "substring"(pg_get_constraintdef(c.oid), 7) ELSE NULL END
FROM pg_catalog.pg_constraint c INNER JOIN pg_catalog.pg_class t ON t.oid = c.conrelid LEFT OUTER JOIN pg_catalog.pg_class r ON r.oid = c.confrelid
WHERE t.relnamespace IN ('public'::regnamespace, 'hr'::regnamespace) AND c.contype <> 'n' ORDER BY 1

-- DBeaver: indexes
SELECT c.relname, i.indkey AS keys, i.indkey[0], i.indisprimary, t.relname, pg_catalog.pg_get_expr(i.indpred, i.indrelid), pg_get_indexdef(i.indexrelid)
FROM pg_catalog.pg_index i INNER JOIN pg_catalog.pg_class c ON c.oid = i.indexrelid INNER JOIN pg_catalog.pg_class t ON t.oid = i.indrelid
WHERE i.indrelid IN ('hr.staff'::regclass, 'customers'::regclass) ORDER BY c.relname

-- Any tool: sizes and digits of columns
SELECT column_name, data_type, udt_name, numeric_precision, numeric_precision_radix, numeric_scale, datetime_precision
FROM information_schema.columns WHERE table_name IN ('orders', 'customers') ORDER BY table_name, ordinal_position

-- Any tool: tables that lack a column, where a condition on the outer side must not narrow the inner
SELECT c.relname FROM pg_class c LEFT JOIN pg_attribute a ON a.attrelid = c.oid AND a.attname = 'name'
WHERE c.relnamespace = 'public'::regnamespace AND c.relkind = 'r' AND a.attrelid IS NULL ORDER BY 1

-- Any tool: the same with a subquery, and a count for each table
SELECT c.relname, (SELECT count(*) FROM pg_attribute a WHERE a.attrelid = c.oid AND a.attnum > 0) FROM pg_class c
WHERE c.relname IN ('orders', 'staff') AND NOT EXISTS (SELECT 1 FROM pg_attribute b WHERE b.attrelid = c.oid AND b.attname = 'no') ORDER BY 1
