package hbasefdw.source;

import java.util.regex.Pattern;
import org.apache.hadoop.hbase.Server;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;

/** What an operator can turn off, for a server or a table. It holds from the next page on. */
public enum Switch {
  ENDPOINT("hbase_fdw.endpoint.enabled"),
  FILE_READER("hbase_fdw.file.reader.enabled"),
  COLUMN_CACHE("hbase_fdw.column.cache.enabled");

  private static final Pattern OFF = Pattern.compile("(?i)\\s*(false|off|no|0)\\s*");

  public final String setting;

  Switch(String setting) {
    this.setting = setting;
  }

  /** A table cannot turn on what its server has off. */
  public boolean isOff(RegionCoprocessorEnvironment environment) {
    return saysOff(((Server) environment.getOnlineRegions()).getConfiguration().get(setting))
        || saysOff(environment.getRegion().getTableDescriptor().getValue(setting));
  }

  private static boolean saysOff(String value) {
    return value != null && OFF.matcher(value).matches();
  }
}
