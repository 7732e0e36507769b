# The example that `sidekey dev` runs. It starts a Kafka, since there is no `kafka`, and a database
# for each source, since they have no `url`. movies.sql, beside this file, fills the new databases.
sources:
  shard0: {}
  shard1: {}
entities:
  movie:
    table: public.movies
indexes:
  movies_by_actor:
    entity: movie
    partition_key: [{field: cast, each: true, ignore_case: true}]
    sort_key: [{field: year, order: desc}, title]
    include: [genre]
