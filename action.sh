#!/usr/bin/env bash
# The one step of action.yml, which gives it its environment. It exits as check does.
# It keeps to bash 3.2, which is what macOS has.
set -euo pipefail

program=function-sync-waves
release_tag='v[0-9]+\.[0-9]+\.[0-9]+[0-9A-Za-z.-]*'
work=$(mktemp -d "$RUNNER_TEMP/$program.XXXXXX")

# annotate_error TEXT escapes the text, so that none of it can be another command to the runner.
annotate_error() {
  local text=${1//'%'/%25}
  text=${text//$'\r'/%0D}
  echo "::error title=$program::${text//$'\n'/%0A}"
}

fail() {
  annotate_error "$1"
  exit 2
}

# choose_archive sets archive to the name that .goreleaser.yaml gives this runner's.
choose_archive() {
  case $RUNNER_OS/$RUNNER_ARCH in
  Linux/X64) archive=${program}_linux_amd64.tar.gz ;;
  Linux/ARM64) archive=${program}_linux_arm64.tar.gz ;;
  macOS/X64) archive=${program}_darwin_amd64.tar.gz ;;
  macOS/ARM64) archive=${program}_darwin_arm64.tar.gz ;;
  Windows/X64 | Windows/ARM64) archive=${program}_windows_amd64.zip ;;
  *) fail "There is no archive for $RUNNER_OS on $RUNNER_ARCH." ;;
  esac
}

# choose_release sets release to the URL of the folder that has the archive.
choose_release() {
  release=${INPUT_DOWNLOAD_URL%/}
  [[ -z $release ]] || return 0
  [[ -n $ACTION_REPOSITORY ]] || fail "A local copy of the action has no releases. Set the input download-url."
  local repository=$GITHUB_SERVER_URL/$ACTION_REPOSITORY version=${INPUT_VERSION:-$ACTION_REF} tag
  if [[ $version =~ ^[0-9a-f]{40}$ ]]; then
    # The action is pinned to a commit. Of its tags, a release is taken before its candidates.
    git -c versionsort.suffix=- ls-remote --tags --sort=version:refname "$repository" >"$work/tags" ||
      fail "Cannot list the tags of $repository. Set the input version."
    tag=$(sed -En "s|^${version}[[:space:]]refs/tags/($release_tag)(\^\{\})?\$|\1|p" "$work/tags" | tail -n 1)
    version=${tag:-$version}
  fi
  [[ $version =~ ^$release_tag$ ]] || fail "$version is no release. Name a tag such as v0.1.0, after the @ or in the input version."
  release=$repository/releases/download/$version
}

download() {
  curl --fail --silent --show-error --location --globoff --retry 3 --output "$work/$1" --url "$release/$1" ||
    fail "Cannot download $1 from ${release/:\/\/*@/://}."
}

sha256() { if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi; }

install_program() {
  download checksums.txt
  download "$archive"
  local actual
  actual=$(sha256 <"$work/$archive")
  grep -qxF "${actual%% *}  $archive" "$work/checksums.txt" || fail "$archive doesn't have the checksum that checksums.txt gives it."
  case $archive in
  *.zip) (cd "$work" && unzip -q "$archive") ;;
  *) (cd "$work" && tar -xzf "$archive") ;;
  esac
}

# choose_base sets base, and fetches it if the checkout lacks it, as one of the default depth does.
choose_base() {
  base=$INPUT_BASE
  [[ -n $base ]] || return 0
  local folder=$path fetch=(fetch --quiet --no-tags)
  # The edit may have deleted the path.
  until [[ -d $folder ]]; do folder=$(dirname -- "$folder"); done
  if git -C "$folder" rev-parse --verify --quiet --end-of-options "$base^{tree}" >/dev/null; then
    return 0
  fi
  # A depth would cut a whole history short for the job's later steps.
  [[ $(git -C "$folder" rev-parse --is-shallow-repository) != true ]] || fetch+=(--depth=1)
  git -C "$folder" "${fetch[@]}" --end-of-options origin "${base#origin/}" ||
    fail "Cannot fetch the base $base. Check the repository out first, with fetch-depth: 0 if that keeps no credentials."
  base=$(git -C "$folder" rev-parse FETCH_HEAD)
}

# run_check sets status.
run_check() {
  local arguments=(check) argument
  while read -r argument; do
    [[ -z $argument ]] || arguments+=("$argument")
  done <<<"${INPUT_ARGS//$'\r'/}"
  [[ -z $base ]] || arguments+=("--base=$base")
  status=0
  "$work/$program" "${arguments[@]}" --output=github -- "$path" >"$work/report" 2>"$work/errors" || status=$?
  cat "$work/report"
}

# as_code_block turns annotations back into text, and indents every line, so that Markdown takes none of it for its own.
as_code_block() {
  awk '
    match($0, /^::(error|warning|notice) [^:]*::/) {
      header = substr($0, 1, RLENGTH)
      message = substr($0, RLENGTH + 1)
      place = ""
      if (match(header, /file=[^,]*,line=[0-9]+/)) {
        place = substr(header, RSTART + length("file="), RLENGTH - length("file=")) ": "
        sub(/,line=/, ":", place); gsub(/%3A/, ":", place); gsub(/%2C/, ",", place)
      }
      gsub(/%0A/, "\n      ", message)
      $0 = substr(header, 3, index(header, " ") - 3) ": " place message "\n"
      gsub(/%25/, "%")
    }
    # GitHub drops a summary of over 1 MiB, and a character may take four bytes.
    (size += length($0) + 5) > 250000 { print "\nThe rest is in the log of the job."; exit }
    { print "    " $0 }
  '
}

# The summary is made from the annotations, so that check runs only once.
write_summary() {
  printf '## %s: %s\n\n' "$program" "$1"
  as_code_block <<<"${2//$'\r'/}"
} >>"$GITHUB_STEP_SUMMARY"

path=${INPUT_PATH:-.}
choose_archive
choose_release
install_program
choose_base
run_check

case $status in
0 | 1 | 3)
  cat "$work/errors" >&2
  # The last line is the verdict, which has none of the user's text.
  write_summary "$(tail -n 1 "$work/report")" "$(sed '$d' "$work/report" && cat "$work/errors")"
  ;;
*)
  annotate_error "$(cat "$work/errors")"
  write_summary "Nothing was checked." "$(cat "$work/errors")"
  ;;
esac
exit "$status"
