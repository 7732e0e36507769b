CREATE SCHEMA IF NOT EXISTS sidekey;

CREATE TABLE sidekey.source (
  only_row  boolean PRIMARY KEY DEFAULT true CHECK (only_row),
  format    integer NOT NULL,
  namespace text NOT NULL,
  name      text NOT NULL,
  id        uuid NOT NULL DEFAULT gen_random_uuid()
);
INSERT INTO sidekey.source (format, namespace, name) VALUES ({{format}}, {{namespace}}, {{source}});

-- The ticket of the last mark. A row would leave a dead version behind with each mark while any transaction stays open.
CREATE SEQUENCE sidekey.last_ticket MINVALUE -1 START -1;

CREATE TABLE sidekey.captures (
  entity       text PRIMARY KEY,
  table_schema text NOT NULL,
  table_name   text NOT NULL,
  key_columns  text[] NOT NULL,
  columns      text[] NOT NULL,
  id_sql       text NOT NULL,
  payload_sql  text NOT NULL,
  revision     uuid NOT NULL DEFAULT gen_random_uuid()
);

-- A row with no entity is a relay's mark, and one with no id asks for a re-read.
-- The sequence must keep CACHE 1, or its order would not be the order in which numbers are drawn.
CREATE TABLE sidekey.outbox (
  sequence      bigint GENERATED ALWAYS AS IDENTITY (CACHE 1) PRIMARY KEY,
  size          integer NOT NULL DEFAULT 0,
  partition_oid oid,
  entity        text,
  id            text,
  payload       text
) WITH (
  autovacuum_vacuum_scale_factor = 0,
  autovacuum_vacuum_threshold = 10000,
  -- Truncating takes a lock that would hold up the application's writes.
  vacuum_truncate = off
);
CREATE PUBLICATION sidekey_outbox FOR TABLE sidekey.outbox WITH (publish = 'insert');

-- Text and not json, so that a malformed document is a dead letter and not a failed transaction.
CREATE TABLE sidekey.documents (
  entity   text,
  id       text,
  document text NOT NULL,
  PRIMARY KEY (entity, id)
);

CREATE FUNCTION sidekey.bounded(payload text) RETURNS text LANGUAGE sql IMMUTABLE
RETURN CASE WHEN octet_length(payload) <= {{row_bytes}} THEN payload
       ELSE '"The row takes ' || octet_length(payload)::text || ' bytes, and the limit is {{row_bytes}}."' END;

-- Runs a query on a row for a trigger, and gives null in place of any error.
-- A scan of the whole table would make serializable transactions conflict with each other.
CREATE FUNCTION sidekey.attempt(query text, subject anyelement) RETURNS text LANGUAGE plpgsql
SET enable_seqscan = off SET jit = off AS $$
DECLARE
  result text;
BEGIN
  EXECUTE query INTO result USING subject;
  RETURN result;
EXCEPTION WHEN OTHERS THEN
  RETURN NULL;
END $$;

CREATE FUNCTION sidekey.check_entity(entity text) RETURNS void LANGUAGE plpgsql STABLE AS $$
BEGIN
  IF NOT EXISTS (SELECT FROM sidekey.captures c WHERE c.entity = $1 AND c.table_schema = 'sidekey') THEN
    RAISE EXCEPTION 'Sidekey has no document entity % on this source', quote_nullable(entity)
      USING ERRCODE = 'invalid_parameter_value',
            HINT = 'List it under entities, with no table, and run sidekey apply.';
  END IF;
END $$;

CREATE FUNCTION sidekey.append(entity text, id text, document text) RETURNS void LANGUAGE plpgsql
SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM sidekey.check_entity($1);
  INSERT INTO sidekey.documents VALUES ($1, $2, coalesce($3, 'null'))
  ON CONFLICT ON CONSTRAINT documents_pkey DO UPDATE SET document = excluded.document;
END $$;

CREATE FUNCTION sidekey.append(entity text, id text, document json) RETURNS void LANGUAGE sql
SECURITY DEFINER SET search_path = pg_catalog, pg_temp
AS 'SELECT sidekey.append($1, $2, $3::text)';

CREATE FUNCTION sidekey.append(entity text, id text, document jsonb) RETURNS void LANGUAGE sql
SECURITY DEFINER SET search_path = pg_catalog, pg_temp
AS 'SELECT sidekey.append($1, $2, $3::text)';

CREATE FUNCTION sidekey.remove(entity text, id text) RETURNS void LANGUAGE plpgsql
SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM sidekey.check_entity($1);
  DELETE FROM sidekey.documents d WHERE d.entity = $1 AND d.id = $2;
END $$;

REVOKE ALL ON ALL FUNCTIONS IN SCHEMA sidekey FROM PUBLIC;
REVOKE ALL ON ALL TABLES IN SCHEMA sidekey FROM PUBLIC;
