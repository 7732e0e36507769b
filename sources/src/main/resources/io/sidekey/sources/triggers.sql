-- Walks pg_inherits, because pg_partition_tree locks each partition and would wait for a migration.
WITH RECURSIVE tree (oid) AS (
  SELECT ?::bigint::oid
  UNION ALL
  SELECT inhrelid FROM pg_inherits JOIN tree ON inhparent = tree.oid
)
SELECT n.nspname, c.relname, pg_get_userbyid(c.relowner) AS owner,
       on_rows.oid IS NOT NULL AS rows,
       on_truncate.oid IS NOT NULL AS truncate,
       concat_ws('/', c.oid, on_rows.xmin, CASE WHEN on_truncate.oid IS NULL THEN c.relfilenode END) AS fingerprint
FROM tree JOIN pg_class c ON c.oid = tree.oid
JOIN pg_namespace n ON n.oid = c.relnamespace
LEFT JOIN pg_trigger on_rows ON on_rows.tgrelid = c.oid AND on_rows.tgname = ?::name AND on_rows.tgenabled = 'A'
LEFT JOIN pg_trigger on_truncate
  ON on_truncate.tgrelid = c.oid AND on_truncate.tgname = ?::name AND on_truncate.tgenabled = 'A'
ORDER BY c.oid
