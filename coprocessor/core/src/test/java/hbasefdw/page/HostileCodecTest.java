package hbasefdw.page;

import static hbasefdw.page.Pages.UNLIMITED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import hbasefdw.plan.Charset;
import hbasefdw.plan.Mapping;
import hbasefdw.plan.Plan;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Any codec is either refused, or takes any bytes with no exception. */
class HostileCodecTest {
  private final Random random = new Random(1);
  private final RandomColumns columns = new RandomColumns(random);

  @Test
  void refusesOrRunsRandomCodecs() throws IOException {
    Charset.Builder charset = Charset.newBuilder();
    IntStream.range(0, 128).forEach(i -> charset.addSingleBytes(random.nextInt() >> (i % 32)));
    Mapping.Builder mapping =
        Plans.table("text").getMapping().toBuilder()
            .setOnError(hbasefdw.plan.OnError.ON_ERROR_IGNORE)
            .addCharsets(charset)
            .addTimeZones(Plans.zone("Europe/Berlin"));
    int run = 0;
    for (int i = 0; i < 10_000; i++) {
      Plan.Builder plan = Plans.table().setMapping(mapping.setColumns(0, columns.randomColumn()));
      PageTask task;
      try {
        task = PageTask.parse(Pages.request(plan, UNLIMITED, UNLIMITED).build().toByteArray());
      } catch (PlanException e) {
        continue;
      }
      List<byte[][]> rows =
          Stream.generate(() -> Pages.row("k", columns.rarely() ? null : columns.randomBytes()))
              .limit(200)
              .collect(Collectors.toList());
      assertEquals(rows.size(), Pages.page(task, rows).getRows().getHandedBack().size());
      run++;
    }
    assertTrue(run > 1000 && run < 9000, "ran " + run);
  }
}
