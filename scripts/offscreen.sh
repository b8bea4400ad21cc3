# shellcheck shell=bash
# Sourced by ./run, after environment.sh, for a machine with no display. Prints only to standard error.
: "${root:?}"

# opens_window ARGS...: whether warplens would open its window, and not run a command.
opens_window() {
  local word commands
  commands=$("$root/build/warplens" --help | sed -n '/^SUBCOMMANDS/,$s/^  \([a-z]\+\) .*/\1/p')
  for word in "$@"; do
    if grep -qxFe "$word" <<<"$commands"$'\n-h\n--help\n--version'; then return 1; fi
  done
}

# takes_browser ARGS...: offers the browser tab in place of a window that cannot open.
takes_browser() {
  local answer
  [[ -t 0 && -z ${DISPLAY:-}${WAYLAND_DISPLAY:-} && " $* " != *" --browser "* ]] && opens_window "$@" || return 1
  read -r -p "There is no display here. Show the window in a browser tab instead? [Y/n] " answer && [[ $answer != [nN]* ]]
} >&2

draws_offscreen() {
  case " ${*,,} " in
    *" shot "* | *" --browser "* | *" exec "*--html* | *" export "*--frames*) return 0 ;;
    *" export "*.png\ * | *" export "*.gif\ * | *" export "*.html\ *) return 0 ;;
  esac
  return 1
}

# Adds Mesa's software renderer to the environment, unless the machine can draw without it.
fetch_mesa_if_needed() {
  local env manager
  env=$(cd "$root/.env" && pwd -P)
  local drivers=$env/etc/glvnd/egl_vendor.d
  if [[ -e $drivers/50_mesa.json ]] || "$root/build/warplens" doctor --opengl >/dev/null 2>&1; then return 0; fi
  echo "This machine has no OpenGL, so Mesa is added to $env. This happens once, and takes about 300 MB."
  # If that fails, warplens itself says what is missing, or does without pictures.
  manager=$(find_package_manager) || return 0
  "$manager" install --yes --quiet --prefix "$env" --freeze-installed --override-channels --channel conda-forge \
    mesa-llvmpipe || return 0
  # The package puts its driver's name where the environment's libEGL does not look.
  mkdir -p "$drivers"
  ln -sf "$env/share/glvnd/egl_vendor.d/50_mesa.json" "$drivers"
} >&2
