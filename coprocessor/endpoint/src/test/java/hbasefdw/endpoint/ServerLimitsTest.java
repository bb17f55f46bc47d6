package hbasefdw.endpoint;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServerLimitsTest {
  private static final long MB = 1 << 20;

  @ParameterizedTest
  @CsvSource({"0,0", "0.1,200", ".25,500", "10%,200", "' 512 MB ',512", "0.5g,512", "1048576,1"})
  void aSizeIsAShareOfTheHeapOrBytes(String setting, long megabytes) {
    assertEquals(megabytes * MB, with(ServerLimits.CACHE_SIZE, setting).cacheBytes());
    assertEquals(megabytes * MB, with(ServerLimits.PAGE_MEMORY_SIZE, setting).pageHeapBytes());
  }

  @ParameterizedTest
  @CsvSource(
      value = {"unset", "''", "-1", "lots", "1", "0.6", "1g"},
      nullValues = "unset")
  void anyOtherLeavesTheDefault(String setting) {
    assertEquals(100 * MB, with(ServerLimits.CACHE_SIZE, setting).cacheBytes());
    assertEquals(250 * MB, with(ServerLimits.PAGE_MEMORY_SIZE, setting).pageHeapBytes());
  }

  @ParameterizedTest
  @CsvSource(
      value = {"' 4 ',4", "unset,10", "0,10", "-1,10", "many,10", "99999999999,10"},
      nullValues = "unset")
  void pagesGetAThirdOfTheHandlersUnlessANumberIsGiven(String setting, int pages) {
    assertEquals(pages, with(ServerLimits.MAX_PAGES, setting).maxRunningPages());
  }

  private static ServerLimits with(String name, String value) {
    Configuration settings = new Configuration(false);
    if (value != null) {
      settings.set(name, value);
    }
    return new ServerLimits(settings, 2000 * MB);
  }
}
