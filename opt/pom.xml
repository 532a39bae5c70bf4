<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.sinter</groupId>
    <artifactId>sinter</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>sinter-opt</artifactId>
  <description>The pass table, the e-graph and the rule files.</description>

  <dependencies>
    <dependency>
      <groupId>dev.sinter</groupId>
      <artifactId>sinter-rules</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- The compiled rules are written among this module's classes before javac runs, so the Java can name them. -->
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.6.4</version>
        <executions>
          <execution>
            <id>compile-rules</id>
            <phase>process-resources</phase>
            <goals>
              <goal>java</goal>
            </goals>
            <configuration>
              <mainClass>dev.sinter.rules.compile.RuleCompiler</mainClass>
              <arguments>
                <argument>${project.basedir}/src/main/rules</argument>
                <argument>${project.build.outputDirectory}</argument>
                <argument>dev.sinter.opt.egraph.StandardRules</argument>
                <argument>dev.sinter.opt.facts.StandardRelaxations</argument>
                <argument>dev.sinter.opt.facts.StandardTransfers</argument>
                <argument>dev.sinter.opt.spell.StandardSpellings</argument>
              </arguments>
            </configuration>
          </execution>
          <execution>
            <id>bundle-rules</id>
            <phase>process-resources</phase>
            <goals>
              <goal>java</goal>
            </goals>
            <configuration>
              <mainClass>dev.sinter.rules.compile.RuleBundle</mainClass>
              <arguments>
                <argument>${project.basedir}/src/main/rules</argument>
                <argument>${project.build.outputDirectory}/dev/sinter/opt/rulebook/standard-rules.zip</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
