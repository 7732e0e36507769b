<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.sidekey</groupId>
    <artifactId>sidekey</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>sidekey-client</artifactId>
  <description>The library that applications add, to query indexes and append documents.</description>

  <dependencies>
    <dependency>
      <groupId>io.sidekey</groupId>
      <artifactId>sidekey-shared-model</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.datatype</groupId>
      <artifactId>jackson-datatype-jsr310</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.datatype</groupId>
      <artifactId>jackson-datatype-jdk8</artifactId>
    </dependency>
  </dependencies>
</project>
