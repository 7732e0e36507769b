-- Follows each column's type through domains and arrays to the type of its values.
WITH RECURSIVE target AS (SELECT ?::bigint::oid AS relation),
layers (attnum, type, is_array, depth) AS (
  SELECT attnum, atttypid, false, 0 FROM pg_attribute, target
  WHERE attrelid = relation AND attnum > 0 AND NOT attisdropped
  UNION ALL
  SELECT attnum, CASE WHEN t.typtype = 'd' THEN t.typbasetype ELSE t.typelem END, is_array OR t.typtype <> 'd', depth + 1
  FROM layers JOIN pg_type t ON t.oid = layers.type
  WHERE t.typtype = 'd' OR t.typcategory = 'A' AND t.typelem <> 0
),
base AS (SELECT DISTINCT ON (attnum) * FROM layers ORDER BY attnum, depth DESC),
bare AS (
  SELECT DISTINCT ON (attnum) attnum, type FROM layers JOIN pg_type t ON t.oid = layers.type
  WHERE t.typtype <> 'd' ORDER BY attnum, depth
),
key AS (
  SELECT part.attnum, part.position, n.nspname
  FROM target JOIN pg_index i ON i.indrelid = relation AND i.indisprimary,
       unnest(i.indkey::int2[], i.indclass::oid[]) WITH ORDINALITY part (attnum, class, position)
       JOIN pg_opclass c ON c.oid = part.class
       JOIN pg_namespace n ON n.oid = c.opcnamespace
)
SELECT a.attname AS name,
       format_type(a.atttypid, a.atttypmod) AS sql_type,
       format_type(bare.type, -1) AS cast_type,
       key.position IS NOT NULL AND t.typtype = 'e' AND bare.type <> a.atttypid AS needs_cast,
       t.typname AS base_type,
       base.is_array,
       t.typtype = 'c' OR t.typname IN ('json', 'jsonb', 'hstore') AS structured,
       ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid = t.oid ORDER BY enumsortorder) AS labels,
       a.xmin::text AS revision,
       a.attgenerated = 'v' AS virtual,
       coalesce(key.position, 0) AS key_position,
       coalesce(key.nspname, 'pg_catalog') AS operator_schema
FROM target JOIN pg_attribute a ON a.attrelid = relation
JOIN base ON base.attnum = a.attnum
JOIN bare ON bare.attnum = a.attnum
JOIN pg_type t ON t.oid = base.type
LEFT JOIN key ON key.attnum = a.attnum
ORDER BY a.attnum
