# The movie example as separate services. Every port is published on 127.0.0.1 only.
#
#   docker compose up --build
#   curl -H 'Authorization: Bearer local-example-token' \
#     'http://127.0.0.1:7700/v1/indexes/movies_by_actor/query?cast=Tom+Hanks'
#
# Set SIDEKEY_TOKEN and POSTGRES_PASSWORD to replace the example's token and password.

x-shard: &shard
  image: postgres:18
  environment:
    POSTGRES_DB: movies
    POSTGRES_PASSWORD: &password ${POSTGRES_PASSWORD:-local-example-password}
  healthcheck:
    # Over TCP, since the server that loads the movies listens on its socket alone.
    test: [CMD, pg_isready, --host=127.0.0.1, --username=postgres]
    interval: 2s
    retries: 60

x-sidekey: &sidekey
  build: .
  environment:
    POSTGRES_PASSWORD: *password
    # A published port reaches the container from outside, and such an address needs a token.
    SIDEKEY_HTTP_BIND: 0.0.0.0
    SIDEKEY_HTTP_ADMIN_TOKENS: ${SIDEKEY_TOKEN:-local-example-token}
  volumes:
    - &configuration ./deploy/compose/sidekey.yaml:/var/lib/sidekey/sidekey.yaml:ro
  depends_on:
    apply: {condition: service_completed_successfully}
  restart: unless-stopped

services:
  kafka:
    image: apache/kafka:4.4.0
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: INTERNAL://:9092,HOST://:19092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: INTERNAL://kafka:9092,HOST://127.0.0.1:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INTERNAL:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INTERNAL
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    ports: ["127.0.0.1:19092:19092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "kafka:9092", --list]
      interval: 10s
      timeout: 30s
      retries: 12

  shard0:
    <<: *shard
    command: postgres -c wal_level=logical -c sidekey.shard=0 -c sidekey.shards=2
    ports: ["127.0.0.1:5440:5432"]
    volumes:
      - shard0:/var/lib/postgresql
      - &movies ./cli/src/main/resources/io/sidekey/cli/dev/movies.sql:/docker-entrypoint-initdb.d/movies.sql:ro

  shard1:
    <<: *shard
    command: postgres -c wal_level=logical -c sidekey.shard=1 -c sidekey.shards=2
    ports: ["127.0.0.1:5441:5432"]
    volumes:
      - shard1:/var/lib/postgresql
      - *movies

  apply:
    <<: *sidekey
    command: apply
    restart: "no"
    depends_on:
      kafka: {condition: service_healthy}
      shard0: {condition: service_healthy}
      shard1: {condition: service_healthy}

  relay:
    <<: *sidekey
    command: relay

  projector:
    <<: *sidekey
    command: projector --data /var/lib/sidekey/projector
    ports: ["127.0.0.1:7700:7700"]
    volumes:
      - projector:/var/lib/sidekey
      - *configuration

volumes:
  kafka:
  shard0:
  shard1:
  projector:
