-- 10,000 events, nine in ten of them one tenant's. A shard holds the ids that leave its number as the remainder.
CREATE TABLE public.events (
    id          bigint PRIMARY KEY,
    tenant      text        NOT NULL,
    user_id     integer     NOT NULL,
    session     integer     NOT NULL,
    happened_at timestamptz NOT NULL,
    action      text        NOT NULL
);

-- A session has four events, and a user five sessions.
INSERT INTO public.events
SELECT id,
       CASE WHEN id < 9000 THEN 'colossus' ELSE ('{bramble,minnow,pebble,thimble,wren}'::text[])[(id - 9000) / 200 + 1] END,
       id / 20 + 1,
       id / 4 % 5 + 1,
       timestamptz '2027-01-04 00:00Z' + id * interval '1 minute',
       ('{sign_in,search,export,sign_out}'::text[])[id % 4 + 1]
FROM generate_series(0, 9999) AS id
WHERE id % current_setting('sidekey.shards')::int = current_setting('sidekey.shard')::int;
