-- The scores of 1,000 invented players in three games. All of a player's rows are on one shard.
CREATE TABLE public.scores (
    player      text,
    game        text,
    top_score   integer NOT NULL,
    champion_in integer,
    PRIMARY KEY (player, game)
);

INSERT INTO public.scores
SELECT 'player' || n,
       game,
       (n * n * 37 + n * 7919 * g) % 99991,
       CASE n WHEN 101 * g THEN 2025 WHEN 211 * g + 1 THEN 2026 END
FROM generate_series(1, 1000) AS n,
     unnest('{Comet Courier,Moth Maze,Tidal Towers}'::text[]) WITH ORDINALITY AS games (game, g)
WHERE n % current_setting('sidekey.shards')::int = current_setting('sidekey.shard')::int;
