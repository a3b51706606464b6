#!/usr/bin/env bash
# Uses the Debian package given, and the source through FetchContent, as a user would: outside the checkout.
set -euo pipefail
package=$(realpath "$1")
checkout=$(realpath "$(dirname "$0")/../..")
work=$(mktemp -d)
trap 'wait; rm -rf "$work"' EXIT
trap 'echo "$0: line $LINENO failed: $BASH_COMMAND" >&2' ERR
set -o errtrace
cd "$work"

readonly other_flags='-march=native -ffast-math'
step() { printf -- '-- %s\n' "$*" >&2; }
# Unlike `grep -q`, these read to the end, so that the program before them is not cut off.
has() { grep "$@" >/dev/null; }
lacks() { ! grep "$@"; }

unpack() {
  step "The package's contents and dependencies"
  dpkg-deb --extract "$package" root
  libraries=$(dirname "$(find "$work/root" -name libgaussline.so)")
  export PATH=$work/root/usr/bin:$PATH LV2_PATH=$work/root/usr/lib/lv2:/usr/lib/lv2
  export PKG_CONFIG_PATH=$libraries/pkgconfig
  local needed
  for needed in libhwy1 libliquid libsndfile1 librtaudio; do dpkg-deb --field "$package" Depends | has $needed; done
  objdump -p "$libraries/libgaussline.so" root/usr/lib/lv2/*/*.so | grep -E 'NEEDED|R(UN)?PATH' |
    lacks -vE 'lib(hwy|stdc\+\+|m|gcc_s|c)\.so|ld-linux'
  mkdir host
  cp "$checkout"/tests/packaging/{CMakeLists.txt,host.cpp} "$checkout"/apps/examples/{*.cpp,*.c} host
}

check_exports() {
  step "Only the API is exported"
  local headers=root/usr/include/gaussline
  nm -DC --defined-only --format=just-symbols "$libraries/libgaussline.so" >exports
  diff <(grep ^gaussline_ exports | sort) <(grep -oE '\bgaussline_[a-z_]+\(' $headers/gaussline.h | tr -d '(' | sort)
  # Every word of every other name is one that a header uses.
  diff /dev/null <(comm -23 <(sed -E 's/^(typeinfo|vtable).* for //; s/[([].*//' exports | grep -oE '\w+' | sort -u) \
    <(grep -ohE '\w+' $headers/* | grep -vxE 'Impl|Law|Statistics|std' | sort -u))
  [[ $(nm -D --defined-only --format=just-symbols root/usr/lib/lv2/*/*.so) == lv2_descriptor ]]
  nm -C "$libraries/libgaussline.a" | lacks -E '\bEigen::'
}

# The first N of the 8 channels hold N sources. One sample in the gapped file is missing.
run_the_command() {
  step "The command"
  awk 'BEGIN { srand(1); for (t = 0; t < 48000; t++) { x = 0
    for (c = 1; c <= 8; c++) { x = x / 2 + (rand() - 0.5) / 4; printf "%.6f%s", x, c < 8 ? "," : "\n" } } }' >mix.csv
  local count
  for count in 1 2 4 8; do
    gaussline convert mix.csv --rate 48000 --channels 0-$((count - 1)) -o in$count.wav 2>/dev/null
    gaussline convert in$count.wav -o in$count.f32 2>/dev/null
    ((count == 1)) || gaussline separate in$count.wav -o wanted$count.f32 2>summary$count
  done
  sed '20000s/^[^,]*/nan/' mix.csv | gaussline convert - --format csv --rate 48000 --channels 0-3 -o gapped.f32 2>/dev/null
  gaussline separate gapped.f32 --input-channels 4 --rate 48000 -o wanted-gapped.f32 2>/dev/null
  gaussline live --no-browser --duration 0.1 -o live.wav >/dev/null 2>&1
  [[ -s live.wav ]]
}

run_sensor_loop() {
  head -n 5000 mix.csv | cut -d , -f 1-3 | tr , ' ' | "$1" 2>&1 >"$1.txt" | has -x '3 sources, separated'
  [[ $(wc -l <"$1.txt") == 5000 ]]
}

# build_host FOLDER LANGUAGES [CMAKE OPTIONS]
build_host() {
  cmake -S host -B "$1" -G Ninja -DLANGUAGES="$2" -DCMAKE_PREFIX_PATH="$work/root/usr" "${@:3}" \
    --log-level=WARNING --no-warn-unused-cli >/dev/null
  cmake --build "$1" >"$1/log" || { cat "$1/log" && false; }
  run_sensor_loop "$1/sensor_loop"
}

check_installed_libraries() {
  step "find_package, from C and from C++ with $other_flags"
  build_host c-only C
  ldd c-only/sensor_loop | has libgaussline
  build_host c-only C -DLINKAGE=static
  ldd c-only/sensor_loop | lacks libgaussline
  build_host static 'C;CXX' -DLINKAGE=static -DCMAKE_CXX_FLAGS="$other_flags"
  ldd static/embed | lacks libgaussline
  static/embed <gapped.f32 | cmp - wanted-gapped.f32
  static/host <in1.f32 >wanted1.f32

  step "pkg-config"
  local flags static_flags
  read -ra flags < <(pkg-config --cflags --libs gaussline)
  read -ra static_flags < <(pkg-config --static --cflags --libs gaussline)
  cc -std=c99 -pedantic -Wall -Werror host/sensor_loop.c "${static_flags[@]/-lgaussline/-l:libgaussline.a}" -o loop
  run_sensor_loop ./loop
  c++ -std=c++20 -mavx2 host/audio_callback.cpp "${flags[@]}" -o callback
  c++ static/CMakeFiles/host.dir/host.cpp.o "${flags[@]}" -o shared-host
  LD_LIBRARY_PATH=$libraries ./callback <in2.f32 2>log | cmp - wanted2.f32
  grep -qx separated log
  LD_LIBRARY_PATH=$libraries ./shared-host <in1.f32 | cmp - wanted1.f32
}

check_plugins() {
  step "The plug-ins in lv2_validate, lv2apply and ffmpeg"
  lv2_validate root/usr/lib/lv2/gaussline.lv2/*.ttl 2>&1 | tee log | has 'Found 0 errors' || { cat log && false; }
  local count name
  for count in 1 2 4 8; do
    name=separator$count
    ((count > 1)) || name=gaussianizer
    lv2info urn:gaussline:$name | has hardRTCapable
    lv2apply -i in$count.wav -o applied.wav urn:gaussline:$name
    gaussline convert applied.wav -o - --output-format f32 2>/dev/null | cmp - wanted$count.f32
    ffmpeg -nostdin -v error -i in$count.wav -af "lv2=p='urn\\:gaussline\\:$name'" -f f32le - | cmp - wanted$count.f32
  done
}

# Here the host's flags reach the library too.
build_through_fetch_content() {
  git init -q -b main repository
  cp -r "$checkout"/{CMakeLists.txt,cmake,include,lib} repository
  git -C repository add .
  git -C repository -c user.name=test -c user.email=test@localhost commit -qm Source
  build_host fetched 'C;CXX' -DGIT_URL="file://$work/repository" -DCMAKE_CXX_FLAGS="$other_flags" \
    -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=48 -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
}

check_fetched_library() {
  step "FetchContent, with $other_flags"
  wait "$fetching"
  fetched/embed <gapped.f32 | cmp - wanted-gapped.f32
  fetched/host <in1.f32 | cmp - wanted1.f32
  [[ $(grep '"command".*embed.dir' fetched/compile_commands.json | grep -oE ' -[fmOWD][^ ]*' | xargs) == "$other_flags" ]]
}

unpack
check_exports
run_the_command
build_through_fetch_content &
fetching=$!
check_installed_libraries
check_plugins
check_fetched_library
