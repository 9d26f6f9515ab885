# A project of its own, built against the installed library.
cmake_minimum_required(VERSION 3.21)
project(WeirBusExamples LANGUAGES C CXX)

find_package(WeirBus 0.1 REQUIRED)
find_package(Threads REQUIRED)

add_executable(worker worker.c)
target_link_libraries(worker PRIVATE weir::bus_static Threads::Threads)

add_executable(client client.c)
target_link_libraries(client PRIVATE weir::bus)

add_executable(call call.cpp)
target_compile_features(call PRIVATE cxx_std_17)
target_link_libraries(call PRIVATE weir::bus)
