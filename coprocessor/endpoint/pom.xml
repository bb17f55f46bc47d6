<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>hbasefdw</groupId>
    <artifactId>hbase-fdw-parent</artifactId>
    <version>1.0.0</version>
  </parent>
  <artifactId>hbase-fdw-endpoint</artifactId>
  <description>The jar that region servers load: the Endpoint, and the readers of a region's rows.</description>

  <properties>
    <!-- Equal sources give equal bytes, so the jar can be named after its checksum. -->
    <project.build.outputTimestamp>2025-01-01T00:00:00Z</project.build.outputTimestamp>
  </properties>

  <dependencies>
    <dependency>
      <groupId>hbasefdw</groupId>
      <artifactId>hbase-fdw-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.hbase</groupId>
      <artifactId>hbase-server</artifactId>
      <version>2.6.1-hadoop3</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>hbase_fdw-coprocessor</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <includes>
                    <include>hbasefdw/**</include>
                  </includes>
                </filter>
              </filters>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
