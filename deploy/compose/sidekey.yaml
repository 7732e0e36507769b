kafka:
  bootstrap.servers: kafka:9092
sources:
  shard0: {url: "postgresql://postgres@shard0:5432/movies", password: "${POSTGRES_PASSWORD}"}
  shard1: {url: "postgresql://postgres@shard1:5432/movies", password: "${POSTGRES_PASSWORD}"}
entities:
  movie:
    table: public.movies
indexes:
  movies_by_actor:
    entity: movie
    partition_key: [{field: cast, each: true, ignore_case: true}]
    sort_key: [{field: year, order: desc}, title]
    include: [genre]
