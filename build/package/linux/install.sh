#!/bin/sh
# Installs JARVIS from this folder, or removes it. Your data is left alone either way.
# Usage: install.sh [--remove] [PREFIX], which is ~/.local unless given. A package's build sets DESTDIR.
set -eu

remove=false
case ${1-} in
--remove) remove=true; shift ;;
-*) echo "Usage: $0 [--remove] [PREFIX]" >&2; exit 2 ;;
esac
here=$(dirname "$(realpath "$0")")
prefix=$(realpath -ms "${1:-$HOME/.local}")
root=${DESTDIR-}$prefix
own=$root/lib/jarvis

if [ -e "$own" ] && [ ! -e "$own/jarvis" ]; then
	echo "$own holds something other than JARVIS; move it, or give another prefix." >&2
	exit 1
fi
if $remove; then
	(cd "$here" && find share -type f) | while read -r file; do rm -f "$root/$file"; done
	rm -rf "$own" "$root/share/doc/jarvis" "$root/bin/jarvis"
	echo "JARVIS is removed from $prefix. Your data is still in ~/.config/jarvis."
	exit
fi

# The old copy goes only once the new one is whole, and a JARVIS that is running keeps its open files.
mkdir -p "$root/bin" "$root/lib"
rm -rf "$own.new"
mkdir "$own.new"
cp -R "$here/jarvis" "$here/lib" "$own.new"
rm -rf "$own"
mv "$own.new" "$own"
ln -sfr "$own/jarvis" "$root/bin/jarvis"
(cd "$here" && find share -type f) | while read -r file; do install -D -m 644 "$here/$file" "$root/$file"; done
[ -z "${DESTDIR-}" ] || exit 0

# A desktop's PATH may lack the prefix. The entry's format escapes twice: for the argument, and for the string.
program=$(printf %s "$prefix/bin/jarvis" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
{ grep -v ^Exec= "$here/share/applications/jarvis.desktop"; printf 'Exec="%s"\n' "$program"; } >"$root/share/applications/jarvis.desktop"

if ldd "$own/jarvis" "$own/lib/jarvis-phonemes" | grep -q 'not found'; then
	echo "JARVIS is in $prefix, but libraries that it needs are missing. On Debian or Ubuntu, run:" >&2
	echo "sudo apt install @LIBRARIES@" >&2
	exit 1
fi
if ! /sbin/ldconfig -p | grep -qF libwebkit2gtk-4.1.so.0; then
	echo "Only the window needs WebKitGTK, which is missing. On Debian or Ubuntu: sudo apt install libwebkit2gtk-4.1-0" >&2
fi
echo "JARVIS is installed. Start it from your desktop's menu, or with: $prefix/bin/jarvis"
