package hbasefdw.observer;

import java.io.IOException;

/** From a serialized PageRequest to a serialized Page. */
public interface PageHandler {
  byte[] answer(byte[] request) throws IOException;
}
