-- The application's own table. Messages need none: sidekey.after-apply.sql appends them as documents.
CREATE TABLE public.users (id text PRIMARY KEY, number integer NOT NULL);

INSERT INTO public.users
SELECT 'u' || number, number
FROM generate_series(1, 50) AS number
WHERE number % current_setting('sidekey.shards')::int = current_setting('sidekey.shard')::int;
