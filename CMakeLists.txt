cmake_minimum_required(VERSION 3.22)
project(hbase_fdw LANGUAGES CXX)

option(HBASE_FDW_TESTS "Build the unit tests" OFF)
option(CMAKE_UNITY_BUILD "Compile each directory as one unit" ON)
find_program(PG_CONFIG pg_config REQUIRED)

if(NOT CMAKE_BUILD_TYPE)
  # Enough for a backtrace. The rest of the debugging information takes a third of the build.
  set(CMAKE_BUILD_TYPE RelWithDebInfo)
  set(CMAKE_CXX_FLAGS_RELWITHDEBINFO "-O2 -g1 -DNDEBUG")
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

foreach(directory includedir includedir-server pkglibdir sharedir version)
  execute_process(COMMAND "${PG_CONFIG}" --${directory} OUTPUT_VARIABLE pg_${directory}
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()

string(REGEX MATCH "[0-9]+" pg_major "${pg_version}")
if(pg_major LESS 15 OR pg_major GREATER 18)
  message(FATAL_ERROR "${PG_CONFIG} is of ${pg_version}, and hbase_fdw needs 15, 16, 17 or 18. "
                      "Install one, as by postgresql-server-dev-15, and set PG_CONFIG to its pg_config.")
endif()

function(require found debian_package)
  if(NOT ${found})
    message(FATAL_ERROR "A build dependency is missing. On Debian, install ${debian_package}, "
                        "or run: make packages")
  endif()
endfunction()

find_file(PG_HEADERS postgres.h PATHS "${pg_includedir-server}" NO_DEFAULT_PATH NO_CACHE)
require(PG_HEADERS postgresql-server-dev-${pg_major})
find_package(Protobuf)
require(Protobuf_FOUND libprotobuf-dev)
require(Protobuf_PROTOC_EXECUTABLE protobuf-compiler)
find_package(fmt QUIET)
require(fmt_FOUND libfmt-dev)
find_package(PkgConfig)
require(PKG_CONFIG_FOUND pkg-config)
pkg_check_modules(CARES IMPORTED_TARGET libcares)
require(CARES_FOUND libc-ares-dev)
unset(KERBEROS_FOUND CACHE)  # From the cache its flags come in another order, which rebuilds all.
pkg_check_modules(KERBEROS IMPORTED_TARGET krb5>=1.20 krb5-gssapi)
require(KERBEROS_FOUND libkrb5-dev)
pkg_check_modules(THRIFT IMPORTED_TARGET thrift>=0.14)
require(THRIFT_FOUND libthrift-dev)
find_program(THRIFT_COMPILER thrift)
require(THRIFT_COMPILER thrift-compiler)
find_package(OpenSSL)
require(OPENSSL_FOUND libssl-dev)
find_package(Boost)
require(Boost_FOUND libboost-dev)
find_library(ZOOKEEPER zookeeper_st)
require(ZOOKEEPER libzookeeper-st-dev)

file(GLOB proto_files CONFIGURE_DEPENDS proto/*.proto)
protobuf_generate_cpp(proto_sources proto_headers ${proto_files})
add_library(messages STATIC ${proto_sources})
target_include_directories(messages SYSTEM PUBLIC "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(messages PUBLIC protobuf::libprotobuf-lite)

set(idl_directory "${CMAKE_CURRENT_BINARY_DIR}/idl")
set(idl_sources "${idl_directory}/Gateway.cpp" "${idl_directory}/gateway_types.cpp")
file(MAKE_DIRECTORY "${idl_directory}")
add_custom_command(
  OUTPUT ${idl_sources} "${idl_directory}/Gateway.h" "${idl_directory}/gateway_types.h"
  COMMAND "${THRIFT_COMPILER}" --gen cpp:no_skeleton,moveable_types -out "${idl_directory}"
          "${CMAKE_SOURCE_DIR}/proto/gateway.thrift"
  DEPENDS proto/gateway.thrift)
add_library(idl STATIC ${idl_sources})
target_include_directories(idl SYSTEM PUBLIC "${idl_directory}")
target_link_libraries(idl PUBLIC PkgConfig::THRIFT Boost::boost)

add_compile_options(-Wall -Wextra -Wshadow)

# Most of a file's time to compile goes to the templates that its neighbours instantiate too.
function(share_compiling target)
  if(NOT CMAKE_UNITY_BUILD)
    target_precompile_headers(${target} PRIVATE <algorithm> <chrono> <fmt/format.h> <index.pb.h> ${ARGN})
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    file(RELATIVE_PATH path "${CMAKE_SOURCE_DIR}" "${source}")
    cmake_path(GET path PARENT_PATH directory)
    string(MAKE_C_IDENTIFIER "${directory}" group)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# This library is not given PostgreSQL's headers, so it cannot come to depend on them.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/client/*.cpp src/core/*.cpp)
add_library(core STATIC ${core_sources})
target_include_directories(core PUBLIC src)
target_link_libraries(core PUBLIC messages idl PkgConfig::CARES fmt::fmt
                      PRIVATE PkgConfig::KERBEROS OpenSSL::SSL "${ZOOKEEPER}")
share_compiling(core)

file(GLOB_RECURSE extension_sources CONFIGURE_DEPENDS
     src/hbase_fdw.cpp src/pg/*.cpp src/import/*.cpp src/planner/*.cpp src/executor/*.cpp)
add_library(hbase_fdw MODULE ${extension_sources})
set_target_properties(hbase_fdw PROPERTIES PREFIX "")
target_include_directories(hbase_fdw SYSTEM PRIVATE "${pg_includedir-server}")
# Last resorts for its headers: the ICU that came with it, and a file that glibc no longer has.
file(CONFIGURE OUTPUT stand-ins/xlocale.h CONTENT "#include <locale.h>\n")
target_compile_options(hbase_fdw PRIVATE "-idirafter${pg_includedir}"
                       "-idirafter${CMAKE_CURRENT_BINARY_DIR}/stand-ins")
# PostgreSQL's macros assume both.
target_compile_options(hbase_fdw PRIVATE -fno-strict-aliasing -fwrapv)
target_link_libraries(hbase_fdw PRIVATE core)
share_compiling(hbase_fdw)

file(GLOB extension_scripts CONFIGURE_DEPENDS sql/hbase_fdw--*.sql)
install(TARGETS hbase_fdw LIBRARY DESTINATION "${pg_pkglibdir}")
install(FILES hbase_fdw.control ${extension_scripts} DESTINATION "${pg_sharedir}/extension")
install(FILES LICENSE DESTINATION "${pg_sharedir}/extension" RENAME hbase_fdw.LICENSE)
install(FILES build/hbase_fdw-coprocessor.jar DESTINATION "${pg_sharedir}/extension" OPTIONAL)

file(READ META.json metadata)
string(JSON CPACK_PACKAGE_VERSION GET "${metadata}" version)
string(JSON CPACK_PACKAGE_DESCRIPTION_SUMMARY GET "${metadata}" abstract)
string(JSON CPACK_PACKAGE_CONTACT GET "${metadata}" maintainer)
set(CPACK_PACKAGE_NAME postgresql-${pg_major}-hbase-fdw)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "It includes the coprocessor's jar, for the region servers.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_DEPENDS postgresql-${pg_major})
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_STRIP_FILES ON)
include(CPack)

if(HBASE_FDW_TESTS)
  find_package(GTest REQUIRED)
  file(GLOB test_sources CONFIGURE_DEPENDS test/unit/*.cpp)
  add_executable(unit_tests ${test_sources})
  target_compile_definitions(unit_tests PRIVATE TEST_DATA="${CMAKE_SOURCE_DIR}/test/data")
  share_compiling(unit_tests <gtest/gtest.h>)
  target_compile_options(unit_tests PRIVATE -O0)  # They take far longer to compile than to run.
  target_link_libraries(unit_tests PRIVATE core GTest::gtest_main)
endif()
