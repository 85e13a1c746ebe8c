<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.sediment</groupId>
    <artifactId>sediment</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>sediment-query-service</artifactId>
  <description>The front door: Rerun's gRPC service and REST, on one port.</description>

  <dependencies>
    <dependency>
      <groupId>io.sediment</groupId>
      <artifactId>sediment-catalog</artifactId>
    </dependency>
    <dependency>
      <groupId>io.sediment</groupId>
      <artifactId>sediment-formats</artifactId>
    </dependency>
    <dependency>
      <groupId>io.sediment</groupId>
      <artifactId>sediment-dataframes</artifactId>
    </dependency>
    <dependency>
      <groupId>io.sediment</groupId>
      <artifactId>sediment-sql</artifactId>
    </dependency>
    <dependency>
      <groupId>io.quarkus</groupId>
      <artifactId>quarkus-rest-jackson</artifactId>
    </dependency>
    <dependency>
      <groupId>io.quarkus</groupId>
      <artifactId>quarkus-smallrye-openapi</artifactId>
    </dependency>
    <dependency>
      <!-- The PostgreSQL driver's classes carry these annotations. -->
      <groupId>org.checkerframework</groupId>
      <artifactId>checker-qual</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>io.smallrye</groupId>
        <artifactId>jandex-maven-plugin</artifactId>
      </plugin>
      <plugin>
        <groupId>io.quarkus</groupId>
        <artifactId>quarkus-maven-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
