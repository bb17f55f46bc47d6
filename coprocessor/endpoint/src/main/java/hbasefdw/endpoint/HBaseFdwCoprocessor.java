package hbasefdw.endpoint;

import com.google.protobuf.Service;
import hbasefdw.indexing.Indexing;
import hbasefdw.observer.GatewayObserver;
import hbasefdw.source.RegionCache;
import java.io.IOException;
import java.util.Collections;
import java.util.Optional;
import org.apache.hadoop.hbase.CoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.RegionObserver;

/**
 * The class that a table names to get the Endpoint, and the observer for indexes and gateways.
 *
 * <p>A failure to load or start a coprocessor aborts the region server, so all real work, and all
 * loading of HBase's private classes, waits for the first call.
 */
public final class HBaseFdwCoprocessor implements RegionCoprocessor {
  private final RegionCache cache = new RegionCache(() -> ServerCache.of(environment()));
  private final Indexing indexing = new Indexing();
  private final Optional<RegionObserver> plainObserver =
      Optional.of(new GatewayObserver(this::answer));
  private volatile CoprocessorEnvironment<?> environment;

  @Override
  @SuppressWarnings("rawtypes") // As HBase declares it.
  public void start(CoprocessorEnvironment environment) {
    this.environment = environment;
    if (environment instanceof RegionCoprocessorEnvironment) {
      indexing.start(environment(), this::answer);
    }
  }

  @Override
  @SuppressWarnings("rawtypes")
  public void stop(CoprocessorEnvironment environment) {
    cache.close();
    indexing.stop();
  }

  @Override
  public Optional<RegionObserver> getRegionObserver() {
    Optional<RegionObserver> ofIndexes = indexing.observer();
    return ofIndexes.isPresent() ? ofIndexes : plainObserver;
  }

  @Override
  public Iterable<Service> getServices() {
    // HBase asks for the services before it calls start().
    return Collections.singleton(new PagesService(this::answer));
  }

  private byte[] answer(byte[] request) throws IOException {
    return PageCall.answer(environment(), cache, indexing, request);
  }

  private RegionCoprocessorEnvironment environment() {
    return (RegionCoprocessorEnvironment) environment;
  }
}
