#include <gtest/gtest.h>

#include "client/attachment.h"
#include "client_errors.h"

namespace hbase_fdw {
namespace {

std::string Ours(const std::string& jar, const std::string& rest = "1073741823|") {
  return jar + "|hbasefdw.endpoint.HBaseFdwCoprocessor|" + rest;
}

TEST(Attachment, TakesAKeyThatNoOtherCoprocessorHas) {
  const TableAttributes attributes = {{"coprocessor$1", "|org.example.Audit|1|"},
                                      {"note", Ours("not an attachment")}};
  EXPECT_EQ(AttachedJar(attributes), std::nullopt);
  EXPECT_EQ(ChangesToAttach(attributes, "/a.jar"),
            (AttributeChanges{{"coprocessor$2", Ours("/a.jar")}}));
  EXPECT_TRUE(ChangesToDetach(attributes).empty());
}

TEST(Attachment, IsRecognizedAsTheShellMayHaveWrittenIt) {
  const TableAttributes attributes = {
      {"COPROCESSOR$7", " /a.jar | hbasefdw.endpoint.HBaseFdwCoprocessor |"}};
  EXPECT_EQ(AttachedJar(attributes), "/a.jar");
  EXPECT_TRUE(ChangesToAttach(attributes, "/a.jar").empty());
  EXPECT_EQ(ChangesToDetach(attributes), (AttributeChanges{{"COPROCESSOR$7", std::nullopt}}));
}

TEST(Attachment, UpgradeKeepsPriorityAndArgumentsAndLeavesOne) {
  const TableAttributes attributes = {{"coprocessor$1", Ours("/old.jar", "5|a=b")},
                                      {"coprocessor$2", Ours("/new.jar")}};
  EXPECT_EQ(ChangesToAttach(attributes, "/new.jar"),
            (AttributeChanges{{"coprocessor$1", Ours("/new.jar", "5|a=b")},
                              {"coprocessor$2", std::nullopt}}));
}

TEST(Attachment, ClasspathIsAnEmptyPath) {
  const TableAttributes attributes = AttributesOfNewTable("classpath");
  EXPECT_EQ(attributes, (TableAttributes{{"coprocessor$1", Ours("")}}));
  EXPECT_EQ(AttachedJar(attributes), "classpath");
}

TEST(Attachment, APathStaysAPath) {
  EXPECT_EQ(StateThrownBy([] { AttributesOfNewTable("/a.jar|org.example.Other"); }), "HV024");
  EXPECT_EQ(ShellCommandToAttach("t", "/it's.jar"),
            "alter 't', METHOD => 'table_att', 'coprocessor' => '" + Ours("/it\\'s.jar") + "'");
}

}  // namespace
}  // namespace hbase_fdw
