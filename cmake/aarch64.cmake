# Cross-compiles for 64-bit Arm on Debian and runs the tests under qemu. `./run ports` unpacks the libraries.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)

cmake_path(SET arm_prefix NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../build/arm-root/usr)
set(CMAKE_PREFIX_PATH ${arm_prefix})
set(CMAKE_EXE_LINKER_FLAGS_INIT -Wl,-rpath-link,${arm_prefix}/lib/aarch64-linux-gnu)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -cpu cortex-a72 -L /usr/aarch64-linux-gnu
    -E LD_LIBRARY_PATH=${arm_prefix}/lib/aarch64-linux-gnu)
