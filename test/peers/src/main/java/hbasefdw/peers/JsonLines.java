package hbasefdw.peers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonDeserializer;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;

/**
 * Answers each line of standard input, {@code {"operation": ..., "arguments": {...}}}, with one
 * line holding either {@code result} or {@code error}. Byte strings travel as hexadecimal.
 */
final class JsonLines {
  interface Query<A> {
    Object answer(A arguments) throws Throwable;
  }

  interface Command<A> {
    void run(A arguments) throws Throwable;
  }

  private record Request(String operation, JsonObject arguments) {}

  private static final Gson GSON =
      new GsonBuilder()
          .setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES)
          .serializeNulls()
          .registerTypeAdapter(
              byte[].class,
              (JsonSerializer<byte[]>)
                  (bytes, type, context) -> new JsonPrimitive(HexFormat.of().formatHex(bytes)))
          .registerTypeAdapter(
              byte[].class,
              (JsonDeserializer<byte[]>)
                  (json, type, context) -> HexFormat.of().parseHex(json.getAsString()))
          .create();

  private final Map<String, Query<JsonObject>> operations = new HashMap<>();

  <A> void query(String name, Class<A> argumentType, Query<A> query) {
    operations.put(name, json -> query.answer(GSON.fromJson(json, argumentType)));
  }

  <A> void command(String name, Class<A> argumentType, Command<A> command) {
    query(
        name,
        argumentType,
        arguments -> {
          command.run(arguments);
          return null;
        });
  }

  /** Returns when standard input ends. */
  void serve() throws IOException {
    var requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    var replies = new PrintStream(System.out, true, UTF_8);
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      replies.println(GSON.toJson(reply(GSON.fromJson(line, Request.class))));
    }
  }

  private Map<String, Object> reply(Request request) {
    Query<JsonObject> operation = operations.get(request.operation());
    if (operation == null) {
      return Map.of("error", request.operation() + " is not one of " + operations.keySet());
    }
    try {
      return Collections.singletonMap("result", operation.answer(request.arguments()));
    } catch (Throwable failure) {
      return Map.of("error", failure.toString());
    }
  }
}
