package hbasefdw.endpoint;

import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.MethodDescriptorProto;
import com.google.protobuf.DescriptorProtos.ServiceDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Descriptors.MethodDescriptor;
import com.google.protobuf.Descriptors.ServiceDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import com.google.protobuf.RpcCallback;
import com.google.protobuf.RpcController;
import com.google.protobuf.Service;
import hbasefdw.observer.PageHandler;
import java.io.IOException;
import org.apache.hadoop.hbase.ipc.CoprocessorRpcUtils;
import org.apache.hadoop.hbase.regionserver.HRegion;

/**
 * The method hbase_fdw.Pages/GetPage, as bytes in and bytes out.
 *
 * <p>HBase 2 wants a service of protobuf 2.5. Writing its descriptor here spares the build that
 * version's compiler.
 */
final class PagesService implements Service {
  private static final FileDescriptor FILE = describe();
  private static final Descriptor ENVELOPE = FILE.getMessageTypes().get(0);
  private static final FieldDescriptor PAYLOAD = ENVELOPE.getFields().get(0);

  private final PageHandler handler;

  PagesService(PageHandler handler) {
    this.handler = handler;
  }

  /** Runs the hook that HBase runs before an Endpoint's method. */
  void requireRightToCall(HRegion region) throws IOException {
    MethodDescriptor method = getDescriptorForType().getMethods().get(0);
    region
        .getCoprocessorHost()
        .preEndpointInvocation(this, method.getName(), getRequestPrototype(method));
  }

  @Override
  public ServiceDescriptor getDescriptorForType() {
    return FILE.getServices().get(0);
  }

  @Override
  public Message getRequestPrototype(MethodDescriptor method) {
    return DynamicMessage.getDefaultInstance(ENVELOPE);
  }

  @Override
  public Message getResponsePrototype(MethodDescriptor method) {
    return DynamicMessage.getDefaultInstance(ENVELOPE);
  }

  @Override
  public void callMethod(
      MethodDescriptor method,
      RpcController controller,
      Message request,
      RpcCallback<Message> done) {
    try {
      byte[] reply = handler.answer(((ByteString) request.getField(PAYLOAD)).toByteArray());
      done.run(
          DynamicMessage.newBuilder(ENVELOPE)
              .setField(PAYLOAD, ByteString.copyFrom(reply))
              .build());
    } catch (IOException e) {
      CoprocessorRpcUtils.setControllerException(controller, e);
    }
  }

  private static FileDescriptor describe() {
    // The field is required, so that a call that gives no reply cannot pass for an empty one.
    FieldDescriptorProto.Builder payload =
        FieldDescriptorProto.newBuilder()
            .setName("payload")
            .setNumber(1)
            .setLabel(FieldDescriptorProto.Label.LABEL_REQUIRED)
            .setType(FieldDescriptorProto.Type.TYPE_BYTES);
    MethodDescriptorProto.Builder getPage =
        MethodDescriptorProto.newBuilder()
            .setName("GetPage")
            .setInputType("Envelope")
            .setOutputType("Envelope");
    FileDescriptorProto file =
        FileDescriptorProto.newBuilder()
            .setName("hbase_fdw_pages.proto")
            .setPackage("hbase_fdw")
            .addMessageType(DescriptorProto.newBuilder().setName("Envelope").addField(payload))
            .addService(ServiceDescriptorProto.newBuilder().setName("Pages").addMethod(getPage))
            .build();
    try {
      return FileDescriptor.buildFrom(file, new FileDescriptor[0]);
    } catch (DescriptorValidationException e) {
      throw new AssertionError("the descriptor is a constant", e);
    }
  }
}
