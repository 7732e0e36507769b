DECLARE
  old_id text;
  new_id text;
  new_payload text;
  superseded boolean;
  ignored text;
BEGIN
  -- Leaving this block early means that the change cannot be spelled out. That never fails the write.
  <<capture>>
  BEGIN
    EXIT capture WHEN TG_OP = 'TRUNCATE';

    -- Nothing is written in here, so the subtransaction takes no transaction id.
    BEGIN
      IF TG_OP = 'UPDATE' THEN
        -- A version that this transaction wrote may be superseded before its own trigger has run.
        IF age(OLD.xmin) > 0 AND record_image_eq({{old_image}}, {{new_image}}) THEN
          RETURN NULL;
        END IF;
      END IF;
      IF TG_OP <> 'INSERT' THEN
        old_id := {{old_id}};
      END IF;
      IF TG_OP <> 'DELETE' THEN
        new_id := {{new_id}};
        new_payload := {{payload}};
      END IF;
    EXCEPTION WHEN OTHERS THEN
      -- A migration has changed a column. If only its type changed, a fresh plan still works.
      IF TG_OP <> 'INSERT' THEN
        old_id := sidekey.attempt({{id_query}}, OLD);
        EXIT capture WHEN old_id IS NULL;
      END IF;
      IF TG_OP <> 'DELETE' THEN
        new_id := sidekey.attempt({{id_query}}, NEW);
        new_payload := sidekey.attempt({{payload_query}}, NEW);
        EXIT capture WHEN new_id IS NULL OR new_payload IS NULL;
      END IF;
    END;

    -- Another trigger or a function can change the row again before this trigger runs. Its change is then in the
    -- outbox already, and this older one must not follow it.
    IF old_id IS DISTINCT FROM new_id OR {{old_entity}} <> {{new_entity}} THEN
      IF old_id IS NOT NULL THEN
        superseded := false;
        -- Only an insert by this very statement can have taken the id again. Looking it up after every deletion
        -- would make serializable transactions conflict. A key decides the partition, so no other can hold it.
        IF current_setting('sidekey.inserted', true) = statement_timestamp()::text THEN
          superseded := sidekey.attempt(
            'SELECT EXISTS (SELECT FROM ONLY ' || TG_RELID::regclass::text || {{id_taken_query}}, OLD);
          EXIT capture WHEN superseded IS NULL;
        END IF;
        IF NOT superseded THEN
          INSERT INTO sidekey.outbox (size, entity, id, payload)
          VALUES (octet_length(old_id), {{old_entity}}, old_id, 'null');
        END IF;
      END IF;
      IF new_id IS NULL THEN
        RETURN NULL;
      END IF;
      -- An assignment is several times cheaper than PERFORM.
      ignored := set_config('sidekey.inserted', statement_timestamp()::text, true);
    END IF;

    -- xmax is set on a version that was replaced or deleted, but also on one that is only locked.
    IF NEW.xmax <> 0 THEN
      superseded := sidekey.attempt(
        'SELECT NOT EXISTS (SELECT FROM ONLY ' || TG_RELID::regclass::text || ' WHERE ctid = $1)', NEW.ctid);
      EXIT capture WHEN superseded IS NULL;
      IF superseded THEN
        RETURN NULL;
      END IF;
    END IF;
    new_payload := sidekey.bounded(new_payload);
    INSERT INTO sidekey.outbox (size, partition_oid, entity, id, payload)
    VALUES (octet_length(new_id) + octet_length(new_payload), {{partition}}, {{new_entity}}, new_id, new_payload);
    RETURN NULL;
  END;

  INSERT INTO sidekey.outbox (entity) {{entities}};
  RETURN NULL;
END
