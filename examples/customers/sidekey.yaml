sources:
  shard0: {}
  shard1: {}
entities:
  customer:
    table: public.customers
indexes:
  customers_by_town:
    entity: customer
    partition_key: [{field: town, ignore_case: true}]
    sort_key: [{field: last_name, ignore_case: true}, first_name]
    include: [email]
