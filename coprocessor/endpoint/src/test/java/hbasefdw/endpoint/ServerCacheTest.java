package hbasefdw.endpoint;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServerCacheTest {
  private static final long MB = 1 << 20;

  @ParameterizedTest
  @CsvSource({"0,0", "0.1,200", ".25,500", "10%,200", "' 512 MB ',512", "0.5g,512", "1048576,1"})
  void aLimitIsAShareOfTheHeapOrASize(String setting, long megabytes) {
    assertEquals(megabytes * MB, ServerCache.limit(setting, 2000 * MB));
  }

  @ParameterizedTest
  @CsvSource(
      value = {"unset", "''", "-1", "lots", "1", "0.6", "1g"},
      nullValues = "unset")
  void anyOtherLeavesTheDefault(String setting) {
    assertEquals(100 * MB, ServerCache.limit(setting, 2000 * MB));
  }
}
