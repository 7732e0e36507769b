sources:
  shard0: {}
  shard1: {}
entities:
  score:
    table: public.scores
indexes:
  leaderboard:
    entity: score
    partition_key: [game]
    sort_key: [{field: top_score, order: desc}]
    include: [player]
  champions:
    entity: score
    sort_key: [{field: champion_in, order: desc}, game]
    where: {champion_in: {exists: true}}
    include: [player]
