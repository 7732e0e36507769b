<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.sidekey</groupId>
    <artifactId>sidekey</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>sidekey-outbox-relay</artifactId>
  <description>Moves changes from the sources to Kafka.</description>

  <dependencies>
    <dependency>
      <groupId>io.sidekey</groupId>
      <artifactId>sidekey-topics</artifactId>
    </dependency>
    <dependency>
      <groupId>io.sidekey</groupId>
      <artifactId>sidekey-sources</artifactId>
    </dependency>
    <dependency>
      <groupId>io.debezium</groupId>
      <artifactId>debezium-embedded</artifactId>
    </dependency>
    <dependency>
      <groupId>io.debezium</groupId>
      <artifactId>debezium-connector-postgres</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>connect-api</artifactId>
    </dependency>
  </dependencies>
</project>
