package hbasefdw.page;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.protobuf.ByteString;
import hbasefdw.cache.Chunk;
import hbasefdw.fuzzing.Fuzzing;
import hbasefdw.plan.Page;
import hbasefdw.plan.PageRequest;
import hbasefdw.plan.Plan;
import java.io.IOException;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import net.jqwik.api.lifecycle.AfterProperty;

/** Any request is either refused while it is parsed, or gives a page of any rows. */
class PlanFuzzTest {
  private long requests;
  private long pages;

  @Property(tries = 1000)
  @AddLifecycleHook(Fuzzing.class)
  void refusesOrRuns(@ForAll(supplier = Fuzzing.Seeds.class) long seed) throws IOException {
    Random random = new Random(seed);
    PageRequest.Builder request = new RandomRequests(random).build();
    RandomRows rows = new RandomRows(random, Plan.parseFrom(request.getPlan()).getMapping());
    MessageDamage damage = new MessageDamage(random);
    while (random.nextBoolean()) {
      request.setPlan(damage.apply(request.getPlan()));
    }
    ByteString bytes = request.build().toByteString();
    requests++;
    PageTask task;
    try {
      task = PageTask.parse((random.nextInt(8) == 0 ? damage.apply(bytes) : bytes).toByteArray());
    } catch (PlanException refusal) {
      return;
    }
    pages++;
    int read = 0;
    do {
      read += feed(task, rows.batch(task.scope().cells()), read == 0);
    } while (!task.isFull() && random.nextBoolean());
    if (!task.isFull()) {
      readChunk(task.newChunkUser(), rows.batch(task.scope().cells()));
    }
    assertEquals(Page.Status.OK, Page.parseFrom(Pages.finish(task, read)).getStatus());
  }

  @AfterProperty
  void manyWereRunAndManyRefused() {
    assertTrue(
        requests < 1000 || (pages > requests / 3 && pages < requests - requests / 10),
        pages + " of " + requests + " ran");
  }

  private static int feed(PageTask task, RawBatch batch, boolean isFirst) {
    int consumed = task.accept(batch);
    assertTrue(consumed == batch.size() || task.isFull(), "it left rows with room to spare");
    assertTrue(consumed > 0 || !isFirst || task.coveredOfRefused() != null, "it covered nothing");
    if (task.canHaveGaps()) {
      for (int row = 0; row < batch.size(); row++) {
        task.excludedGap(batch.key(row), task.reversed());
      }
      task.settledGap();
    }
    return consumed;
  }

  /** The cache decodes the same columns by other code, and tests conditions on their bounds. */
  private static void readChunk(ChunkUser user, RawBatch batch) {
    ChunkEncoder encoder = user == null ? null : user.newEncoder();
    if (encoder != null && batch.size() <= encoder.rowsWanted()) {
      encoder.add(batch);
      Chunk chunk = encoder.finish(new byte[0], null, null);
      user.open(chunk);
      user.slice().begin(chunk, 0, batch.size());
      if (user instanceof ChunkTask && !((ChunkTask) user).offer()) {
        ((ChunkTask) user).finish();
      }
    }
  }
}
