add_executable(weir_tests
    check.c fixture.c closing_test.c pending_test.c protocol_test.c publishing_test.c recovery_test.c requesting_test.c
    serving_test.c wire_test.c)
target_include_directories(weir_tests PRIVATE ../src)
target_link_libraries(weir_tests PRIVATE weir::bus_static PkgConfig::WeirZmq Threads::Threads)
# Handlers have a fixed shape, and most of those in tests need only part of it.
target_compile_options(weir_tests PRIVATE -Wno-unused-parameter)
