# What ManualShellTest puts before the manual's examples: a launcher that needs no jar, and a
# reader who types the password. MOVES is a sed script that gives them the test's addresses.
set -e -o pipefail

move() {
  words=()
  for word; do words+=("$(sed -E "$MOVES" <<<"$word")"); done
}

launcher/gannet() {
  move "$@"
  local java=("$JAVA" -Xmx384m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC --enable-native-access=ALL-UNNAMED
    --sun-misc-unsafe-memory-access=allow io.gannet.cli.Main "${words[@]}")
  if [[ $1 == -* ]]; then
    "${java[@]}" &
    echo $! >>nodes
  else
    "${java[@]}" | tee -a printed
  fi
}

curl() {
  move "$@"
  for i in "${!words[@]}"; do
    [[ ${words[i]} != admin ]] || words[i]=admin:$(sed -n 's/.*password: *//p' printed)
  done
  command curl -sS --fail --noproxy '*' --retry 60 --retry-delay 1 --retry-connrefused "${words[@]}"
}
