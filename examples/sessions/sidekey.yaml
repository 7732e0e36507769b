sources:
  shard0: {}
  shard1: {}
entities:
  event:
    table: public.events
indexes:
  events_by_tenant:
    entity: event
    partition_key: [tenant]
    sort_key: [user_id, session, happened_at]
    include: [action]
    spread: {default: 1, keys: {colossus: 4}}
