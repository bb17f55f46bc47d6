package hbasefdw.page;

import static hbasefdw.vector.InvalidPlanException.require;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import hbasefdw.plan.Bound;
import hbasefdw.plan.IndexRequest;
import hbasefdw.plan.PageRequest;
import hbasefdw.plan.Plan;
import hbasefdw.plan.ProtocolVersion;
import hbasefdw.vector.InvalidPlanException;
import java.util.ArrayList;
import java.util.List;

/** Parses a request, and checks its ranges. */
final class Requests {
  // Parsed messages can take some twenty times the memory of their bytes.
  private static final int MAX_REQUEST_BYTES = 4 << 20;
  private static final int MAX_PLAN_BYTES = 1 << 20;

  private static final int MAX_EXPRESSION_DEPTH = 200;

  /** A level of an expression is two messages, and a few more lie above and below it. */
  private static final int MAX_MESSAGE_DEPTH = 2 * MAX_EXPRESSION_DEPTH + 4;

  private Requests() {}

  static PageRequest parseRequest(byte[] bytes) throws OtherProtocolException {
    require(
        bytes.length <= MAX_REQUEST_BYTES, "the request is over " + MAX_REQUEST_BYTES + " bytes");
    PageRequest request = parse(PageRequest.parser(), CodedInputStream.newInstance(bytes));
    if (request.getProtocolVersion() != ProtocolVersion.PROTOCOL_VERSION_CURRENT_VALUE) {
      throw new OtherProtocolException(request);
    }
    return request;
  }

  static Plan parsePlan(ByteString bytes) {
    require(bytes.size() <= MAX_PLAN_BYTES, "the plan is over " + MAX_PLAN_BYTES + " bytes");
    return parse(Plan.parser(), bytes.newCodedInput());
  }

  static IndexRequest parseIndexRequest(ByteString bytes) {
    IndexRequest request = parse(IndexRequest.parser(), bytes.newCodedInput());
    require(
        request.getStep() != IndexRequest.Step.UNRECOGNIZED && request.getStepValue() != 0,
        "the step for an index is unknown");
    return request;
  }

  private static <T> T parse(Parser<T> parser, CodedInputStream input) {
    input.setRecursionLimit(MAX_MESSAGE_DEPTH);
    try {
      return parser.parseFrom(input);
    } catch (InvalidProtocolBufferException | StackOverflowError e) {
      // This protobuf does not apply its recursion limit to unknown groups.
      throw new InvalidPlanException("the request is malformed or nested too deeply", e);
    }
  }

  static List<KeyRange> ranges(List<hbasefdw.plan.KeyRange> messages) {
    List<KeyRange> ranges = new ArrayList<>();
    hbasefdw.plan.KeyRange previous = null;
    for (hbasefdw.plan.KeyRange range : messages) {
      Bound low = range.getLow();
      Bound high = range.getHigh();
      require(
          !range.hasLow() || !range.hasHigh() || compare(low, high) <= 0,
          "a key range ends before it starts");
      require(
          previous == null
              || (previous.hasHigh() && range.hasLow() && areDisjoint(previous.getHigh(), low)),
          "the key ranges are not ascending and disjoint");
      ranges.add(
          new KeyRange(
              range.hasLow() ? low.getRow().toByteArray() : null,
              low.getInclusive(),
              range.hasHigh() ? high.getRow().toByteArray() : null,
              high.getInclusive()));
      previous = range;
    }
    return ranges;
  }

  private static boolean areDisjoint(Bound high, Bound nextLow) {
    int order = compare(high, nextLow);
    return order < 0 || (order == 0 && !(high.getInclusive() && nextLow.getInclusive()));
  }

  private static int compare(Bound left, Bound right) {
    return ByteString.unsignedLexicographicalComparator().compare(left.getRow(), right.getRow());
  }

  static int capped(int unsigned, int max) {
    return (int) Math.min(Integer.toUnsignedLong(unsigned), max);
  }
}
