<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.sinter</groupId>
  <artifactId>gc-workload</artifactId>
  <version>0</version>
  <description>Has TeaVM translate the classes that bench/build-corpus puts in target/classes.</description>

  <properties>
    <teavm.version>0.16.0</teavm.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.teavm</groupId>
      <artifactId>teavm-classlib</artifactId>
      <version>${teavm.version}</version>
    </dependency>
  </dependencies>

  <build>
    <defaultGoal>
      org.teavm:teavm-maven-plugin:compile org.teavm:teavm-maven-plugin:copy-webassembly-gc-runtime
    </defaultGoal>
    <plugins>
      <plugin>
        <groupId>org.teavm</groupId>
        <artifactId>teavm-maven-plugin</artifactId>
        <version>${teavm.version}</version>
        <configuration>
          <mainClass>Workload</mainClass>
          <targetType>WEBASSEMBLY_GC</targetType>
          <targetDirectory>${project.basedir}</targetDirectory>
          <targetFileName>workload.wasm</targetFileName>
          <optimizationLevel>ADVANCED</optimizationLevel>
          <minifying>false</minifying>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
