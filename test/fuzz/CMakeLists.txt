# The libFuzzer targets, which run.sh builds with Clang. Sanitized code is slow to compile, so each
# names just the sources that it needs.
cmake_minimum_required(VERSION 3.22)
project(hbase_fdw_fuzzers LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
get_filename_component(root ../.. ABSOLUTE)

find_package(Protobuf REQUIRED)
find_package(fmt REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(KERBEROS REQUIRED IMPORTED_TARGET krb5 krb5-gssapi)
pkg_check_modules(THRIFT REQUIRED IMPORTED_TARGET thrift)
find_program(THRIFT_COMPILER thrift REQUIRED)
find_package(OpenSSL REQUIRED)
find_program(PG_CONFIG pg_config REQUIRED)
foreach(directory includedir-server pkglibdir)
  execute_process(COMMAND "${PG_CONFIG}" --${directory} OUTPUT_VARIABLE pg_${directory}
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()

# The library's assertions catch a read past a view's end, which ASan would miss inside a buffer.
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_compile_options(-O1 -g1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
                    -ffunction-sections -fdata-sections)
# Dropping unused functions lets a parser link without the network code that shares its file.
add_link_options(-fsanitize=fuzzer,address,undefined -Wl,--gc-sections,-z,start-stop-gc)

file(GLOB proto_files CONFIGURE_DEPENDS "${root}/proto/*.proto")
protobuf_generate_cpp(proto_sources proto_headers ${proto_files})
add_library(messages STATIC ${proto_sources})
target_include_directories(messages SYSTEM PUBLIC "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(messages PUBLIC protobuf::libprotobuf-lite)

add_custom_command(
  OUTPUT Gateway.cpp Gateway.h gateway_types.cpp gateway_types.h
  COMMAND "${THRIFT_COMPILER}" --gen cpp:no_skeleton,moveable_types -out .
          "${root}/proto/gateway.thrift"
  DEPENDS "${root}/proto/gateway.thrift")
add_library(idl STATIC Gateway.cpp gateway_types.cpp)
target_link_libraries(idl PUBLIC PkgConfig::THRIFT)

# Thrift casts any byte of a reply to its enums, and then refuses those that it does not know.
set_property(SOURCE "${CMAKE_CURRENT_BINARY_DIR}/Gateway.cpp"
                    "${CMAKE_CURRENT_BINARY_DIR}/gateway_types.cpp"
                    "${root}/src/client/thrift/messages.cpp"
             PROPERTY COMPILE_OPTIONS -fno-sanitize=enum)

function(add_parsers name)
  list(TRANSFORM ARGN REPLACE "(.+)" "${root}/src/\\1.cpp" OUTPUT_VARIABLE sources)
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC "${root}/src" "${root}/test")
  target_link_libraries(${name} PUBLIC messages fmt::fmt)
endfunction()

add_parsers(shared client/bytes client/call_error core/decimal)

add_parsers(reply_parsers
  client/address client/exceptions client/meta_table client/region_map
  client/net/connection_errors client/net/sasl client/net/security_context
  client/rpc/announcement client/rpc/cell_block client/rpc/framing client/rpc/registry
  client/rpc/sasl_dialect
  client/thrift/envelope client/thrift/gateway_calls client/thrift/http_envelope
  client/thrift/messages client/thrift/sasl_dialect)
target_link_libraries(reply_parsers PUBLIC shared idl PkgConfig::KERBEROS OpenSSL::Crypto)

add_parsers(page_parsers
  client/endpoint core/cell_map core/page_rows core/vector
  core/groups/column_records core/groups/distinct_values core/groups/group_merger
  core/groups/record_spill core/groups/record_table core/groups/top_groups core/groups/word_array
  core/opentsdb/point_pages core/opentsdb/points core/opentsdb/series_key)
target_link_libraries(page_parsers PUBLIC shared)

add_parsers(codec_parsers
  core/binary_encoding core/calendar core/characters core/codec core/digits_encoding core/escapes
  core/form_conversion core/hive_encoding core/hive_spelling core/offset_table
  core/ordered_encoding core/phoenix_array core/phoenix_encoding core/row_key
  core/row_key_functions core/row_key_salts core/row_key_template core/salt core/single_cell
  core/time_layout pg/stored_forms)
target_link_libraries(codec_parsers PUBLIC shared "${pg_pkglibdir}/libpgport.a")
set_property(SOURCE "${root}/src/pg/stored_forms.cpp"
             PROPERTY COMPILE_OPTIONS -isystem "${pg_includedir-server}")

add_executable(replies replies.cpp reply_seeds.cpp)
target_link_libraries(replies PRIVATE reply_parsers)
add_executable(pages pages.cpp merged_groups.cpp)
target_link_libraries(pages PRIVATE page_parsers)
add_executable(codecs codecs.cpp row_keys.cpp stored_type_choice.cpp)
target_link_libraries(codecs PRIVATE codec_parsers)
