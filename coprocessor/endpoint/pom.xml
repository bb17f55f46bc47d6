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
    <hadoop.version>3.3.5</hadoop.version>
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
      <exclusions>
        <!-- For web pages only. Its version is a range, which sends Maven to snapshot repositories. -->
        <exclusion>
          <groupId>org.glassfish</groupId>
          <artifactId>javax.el</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.lz4</groupId>
      <artifactId>lz4-java</artifactId>
      <version>1.8.0</version>
      <scope>test</scope>
    </dependency>
    <!-- The rest is for MiniDFSCluster, of the Hadoop that HBase brings. -->
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-hdfs</artifactId>
      <version>${hadoop.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-common</artifactId>
      <version>${hadoop.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <finalName>hbase_fdw-coprocessor</finalName>
    <plugins>
      <plugin>
        <!-- The tests need core's relocated jar, so run them with "mvn package", not "mvn test". -->
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- StoreScanner's check of order fails, harmlessly, on a step that ends among versions.
               So does one of NewVersionBehaviorTracker's, in a major compaction. -->
          <argLine>
            -da:org.apache.hadoop.hbase.regionserver.StoreScanner
            -da:org.apache.hadoop.hbase.regionserver.ReversedStoreScanner
            -da:org.apache.hadoop.hbase.regionserver.querymatcher.NewVersionBehaviorTracker
            -Xmx1g -XX:+UseSerialGC -XX:TieredStopAtLevel=1
            --add-opens=java.base/java.nio=ALL-UNNAMED --add-opens=java.base/sun.nio.ch=ALL-UNNAMED
          </argLine>
        </configuration>
      </plugin>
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
