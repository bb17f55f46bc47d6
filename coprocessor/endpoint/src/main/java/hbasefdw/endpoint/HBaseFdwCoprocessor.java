package hbasefdw.endpoint;

import com.google.protobuf.Service;
import hbasefdw.source.RegionCache;
import java.util.Collections;
import org.apache.hadoop.hbase.CoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;

/**
 * The class that a table names to get the Endpoint.
 *
 * <p>A failure to load or start a coprocessor aborts the region server, so all real work, and all
 * loading of HBase's private classes, waits for the first call.
 */
public final class HBaseFdwCoprocessor implements RegionCoprocessor {
  private final RegionCache cache = new RegionCache(() -> ServerCache.of(environment()));
  private volatile CoprocessorEnvironment<?> environment;

  @Override
  @SuppressWarnings("rawtypes") // As HBase declares it.
  public void start(CoprocessorEnvironment environment) {
    this.environment = environment;
  }

  @Override
  @SuppressWarnings("rawtypes")
  public void stop(CoprocessorEnvironment environment) {
    cache.close();
  }

  @Override
  public Iterable<Service> getServices() {
    // HBase asks for the services before it calls start().
    return Collections.singleton(
        new PagesService(request -> PageCall.answer(environment(), cache, request)));
  }

  private RegionCoprocessorEnvironment environment() {
    return (RegionCoprocessorEnvironment) environment;
  }
}
