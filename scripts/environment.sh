# shellcheck shell=bash
# Sourced by ./run, ./run-tests and .ci/run, with $root set to the checkout. Prints only to standard error.
: "${root:?}"

find_package_manager() {
  local candidate
  for candidate in "${MAMBA_EXE:-}" micromamba mamba "${CONDA_EXE:-}" conda "$HOME/.local/bin/micromamba"; do
    if [[ -n $candidate ]] && type -P "$candidate"; then return 0; fi
  done
  return 1
}

offer_micromamba() {
  local installer=https://micro.mamba.pm/install.sh answer=n
  echo "warplens takes its compiler and libraries from conda-forge, which needs micromamba, mamba or conda."
  if [[ -t 0 ]]; then read -r -p "Install micromamba into ~/.local/bin with its makers' script ($installer)? [y/N] " answer; fi
  if [[ $answer != [yY]* ]]; then
    echo "To install it yourself, run this and try again:  \"\${SHELL}\" <(curl -L $installer)"
    return 1
  fi
  local script
  script=$(curl -fsSL "$installer") || return 1
  INIT_YES=no CONDA_FORGE_YES=no bash -c "$script" </dev/null
}

# place_for FOLDER: FOLDER itself, or a place in the user's cache if its path has a space, where conda's compiler cannot work.
place_for() {
  local place=$1
  if [[ $place == *[[:space:]]* ]]; then place=${XDG_CACHE_HOME:-$HOME/.cache}/warplens/env-$(cksum <<<"$1" | cut -d' ' -f1); fi
  if [[ $place == *[[:space:]]* ]]; then
    echo "The compiler cannot work from '$place', which has a space. Set XDG_CACHE_HOME to a folder with none." >&2
    return 1
  fi
  echo "$place"
}

# make_environment FOLDER FILE: makes FOLDER from FILE, unless it was made from that very file, in this very place.
make_environment() {
  local folder=$1 file=$2 manager place stamp
  stamp="$folder"$'\n'"$(<"$file")"
  if [[ -f $folder/.made-from && $(<"$folder/.made-from") == "$stamp" ]]; then return 0; fi
  manager=$(find_package_manager) || { offer_micromamba && manager=$(find_package_manager); } || exit 2
  echo "Making $folder from $file. This happens once, and takes a few minutes."
  place=$(place_for "$folder") || exit 2
  rm -rf "$folder" "$place"
  "$manager" env create --yes --quiet --prefix "$place" --file "$file" || exit 2
  if [[ $place != "$folder" ]]; then ln -s "$place" "$folder"; fi
  echo "$stamp" >"$folder/.made-from"
} >&2

# configure_in FOLDER [OPTION...]: makes the environment and that build folder, where they are missing or stale.
configure_in() {
  local env=$root/.env folder=$1
  shift
  make_environment "$env" "$root/environment.yml"
  env=$(cd "$env" && pwd -P)
  if [[ ! $folder/build.ninja -nt $env/.made-from ]]; then
    PATH=$env/bin:$PATH cmake --fresh -S "$root" -B "$folder" -G Ninja --log-level=WARNING \
      -DCMAKE_PREFIX_PATH="$env" -DCUDAToolkit_ROOT="$env" \
      -DCMAKE_C_COMPILER="$env/bin/gcc" -DCMAKE_CXX_COMPILER="$env/bin/g++" "$@" || exit 2
  fi
} >&2

configure() { configure_in "$root/build"; }

# build TARGET...: brings the targets up to date, silently when they already are.
build() {
  configure
  PATH=$root/.env/bin:$PATH ninja -C "$root/build" "$@" |
    sed -u -e '/^ninja: Entering directory/d' -e '/Re-checking globbed/d' -e '/^ninja: no work to do/d' || exit 2
} >&2
