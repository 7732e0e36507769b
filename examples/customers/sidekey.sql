-- 2,400 invented customers. A shard holds the ids that leave its number as the remainder.
CREATE TABLE public.customers (
    id         bigint PRIMARY KEY,
    first_name text NOT NULL,
    last_name  text NOT NULL,
    town       text NOT NULL,
    email      text NOT NULL
);

INSERT INTO public.customers
SELECT id,
       ('{Ada,Bruno,Chiara,Dmitri,Esme,Farid,Greta,Hiro,Jonas,Kemi,Lars,Mira,Nils}'::text[])[id % 13 + 1],
       ('{Ash,Birch,Cold,Dun,East,Fern,Glen,Hazel,Ivy,Lark,Mill}'::text[])[id % 11 + 1]
           || ('{barrow,combe,hollow,marsh,mere,thwaite,wold}'::text[])[id % 7 + 1],
       ('{Aberdeen,Bergen,Cork,Delft,Evora,Ghent,Krakow,Leeds,Lyon,Porto,Tartu,Turin,Turku,Uppsala,York}'::text[])[id % 15 + 1],
       format('c%s@example.com', id)
FROM generate_series(1, 2400) AS id
WHERE id % current_setting('sidekey.shards')::int = current_setting('sidekey.shard')::int;
