cmake_minimum_required(VERSION 3.21)
project(WeirBus VERSION 0.2.0 DESCRIPTION "A client of the Weir bus" LANGUAGES C)

option(WEIR_BUILD_TESTS "Build the tests, which need Java and weir.jar to run" OFF)
option(WEIR_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo)
endif()

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(WeirZmq REQUIRED IMPORTED_TARGET libzmq>=4.3)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
add_compile_definitions(_POSIX_C_SOURCE=200809L)
add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wcast-qual -Wformat=2 -Wstrict-prototypes
                    -Wmissing-prototypes -Wvla $<$<BOOL:${WEIR_WERROR}>:-Werror>)

add_library(weir_objects OBJECT
    src/channel.c src/client.c src/dispatch.c src/error.c src/link.c src/network.c src/parcel.c src/pending.c
    src/publisher.c src/requester.c src/settings.c src/subscriber.c src/wire.c src/worker.c)
set_target_properties(weir_objects PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_include_directories(weir_objects PRIVATE include)
target_link_libraries(weir_objects PRIVATE PkgConfig::WeirZmq Threads::Threads)

add_library(weir_bus SHARED $<TARGET_OBJECTS:weir_objects>)
add_library(weir_bus_static STATIC $<TARGET_OBJECTS:weir_objects>)
set_target_properties(weir_bus PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
foreach(name bus bus_static)
    add_library(weir::${name} ALIAS weir_${name})
    set_target_properties(weir_${name} PROPERTIES OUTPUT_NAME weir-bus EXPORT_NAME ${name})
    target_include_directories(weir_${name} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    target_link_libraries(weir_${name} PRIVATE PkgConfig::WeirZmq Threads::Threads)
endforeach()

# Both descriptions find the prefix from where they lie, so an installed tree can be moved.
set(cmake_dir ${CMAKE_INSTALL_LIBDIR}/cmake/WeirBus)
file(RELATIVE_PATH libdir_to_includedir ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/weir-bus.pc.in weir-bus.pc @ONLY)
write_basic_package_version_file(WeirBusConfigVersion.cmake COMPATIBILITY SameMajorVersion)

install(TARGETS weir_bus weir_bus_static EXPORT WeirBusTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/ TYPE INCLUDE)
install(EXPORT WeirBusTargets NAMESPACE weir:: DESTINATION ${cmake_dir})
install(FILES cmake/WeirBusConfig.cmake ${PROJECT_BINARY_DIR}/WeirBusConfigVersion.cmake DESTINATION ${cmake_dir})
install(FILES ${PROJECT_BINARY_DIR}/weir-bus.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(WEIR_BUILD_TESTS)
    add_subdirectory(tests)
endif()
