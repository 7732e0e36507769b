sources:
  shard0: {}
  shard1: {}
entities:
  message: {}
indexes:
  inbox:
    entity: message
    partition_key: [recipient.id]
    sort_key: [{field: sent_at, type: timestamp, order: desc}]
    include: [subject, read]
  unread:
    entity: message
    partition_key: [recipient.id]
    where: {read: false}
