<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.sidekey</groupId>
    <artifactId>sidekey</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>sidekey-cli</artifactId>
  <description>Commands, wiring and the embedded servers.</description>

  <dependencies>
    <dependency>
      <groupId>io.sidekey</groupId>
      <artifactId>sidekey-outbox-relay</artifactId>
    </dependency>
    <dependency>
      <groupId>io.sidekey</groupId>
      <artifactId>sidekey-http-api</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>org.snakeyaml</groupId>
      <artifactId>snakeyaml-engine</artifactId>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
    </dependency>
  </dependencies>
</project>
