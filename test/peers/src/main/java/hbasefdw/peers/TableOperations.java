package hbasefdw.peers;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.CoprocessorDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;

/** Creates, describes, alters and drops tables. Settings have the names that the shell shows. */
final class TableOperations {
  private record NewTable(
      String table,
      Map<String, Map<String, String>> families,
      List<byte[]> splitKeys,
      Map<String, String> attributes) {}

  private record Description(
      boolean enabled, Map<String, String> attributes, Map<String, Map<String, String>> families) {}

  private record Attribute(String table, String name, String value) {}

  private record FamilySettings(String table, Map<String, String> settings) {}

  private record Coprocessor(String table, String className, String jar) {}

  private record Namespace(String name) {}

  private final Admin admin;

  TableOperations(Admin admin) {
    this.admin = admin;
  }

  void register(JsonLines lines) {
    lines.command("create_table", NewTable.class, this::create);
    lines.command("drop_table", OnTable.class, on -> drop(on.name()));
    lines.command("disable", OnTable.class, on -> admin.disableTable(on.name()));
    lines.command("enable", OnTable.class, on -> admin.enableTable(on.name()));
    lines.query("exists", OnTable.class, on -> admin.tableExists(on.name()));
    lines.query("describe", OnTable.class, on -> describe(on.name()));
    lines.query(
        "tables",
        Object.class,
        none -> Arrays.stream(admin.listTableNames()).map(TableName::getNameAsString).toList());
    lines.command("set_attribute", Attribute.class, this::setAttribute);
    lines.command("alter_families", FamilySettings.class, this::alterFamilies);
    lines.command("add_coprocessor", Coprocessor.class, this::addCoprocessor);
    lines.command(
        "create_namespace",
        Namespace.class,
        namespace -> admin.createNamespace(NamespaceDescriptor.create(namespace.name()).build()));
    lines.command(
        "drop_namespace", Namespace.class, namespace -> admin.deleteNamespace(namespace.name()));
  }

  private void create(NewTable definition) throws IOException {
    var table = TableDescriptorBuilder.newBuilder(TableName.valueOf(definition.table()));
    definition.attributes().forEach(table::setValue);
    definition
        .families()
        .forEach(
            (name, settings) -> {
              var family = ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes(name));
              settings.forEach(family::setValue);
              table.setColumnFamily(family.build());
            });
    admin.createTable(table.build(), definition.splitKeys().toArray(byte[][]::new));
  }

  private void drop(TableName table) throws IOException {
    if (admin.isTableEnabled(table)) {
      admin.disableTable(table);
    }
    admin.deleteTable(table);
  }

  private Description describe(TableName name) throws IOException {
    TableDescriptor table = admin.getDescriptor(name);
    Map<String, Map<String, String>> families = new TreeMap<>();
    for (ColumnFamilyDescriptor family : table.getColumnFamilies()) {
      families.put(family.getNameAsString(), asText(family.getValues()));
    }
    return new Description(admin.isTableEnabled(name), asText(table.getValues()), families);
  }

  private void setAttribute(Attribute attribute) throws IOException {
    admin.modifyTable(
        edit(attribute.table()).setValue(attribute.name(), attribute.value()).build());
  }

  private void alterFamilies(FamilySettings change) throws IOException {
    TableName table = TableName.valueOf(change.table());
    for (ColumnFamilyDescriptor family : admin.getDescriptor(table).getColumnFamilies()) {
      var altered = ColumnFamilyDescriptorBuilder.newBuilder(family);
      change.settings().forEach(altered::setValue);
      admin.modifyColumnFamily(table, altered.build());
    }
  }

  private void addCoprocessor(Coprocessor coprocessor) throws IOException {
    var descriptor =
        CoprocessorDescriptorBuilder.newBuilder(coprocessor.className())
            .setJarPath(coprocessor.jar())
            .build();
    admin.modifyTable(edit(coprocessor.table()).setCoprocessor(descriptor).build());
  }

  private TableDescriptorBuilder edit(String table) throws IOException {
    return TableDescriptorBuilder.newBuilder(admin.getDescriptor(TableName.valueOf(table)));
  }

  private static Map<String, String> asText(Map<Bytes, Bytes> values) {
    Map<String, String> text = new TreeMap<>();
    values.forEach(
        (name, value) ->
            text.put(Bytes.toString(name.copyBytes()), Bytes.toString(value.copyBytes())));
    return text;
  }
}
