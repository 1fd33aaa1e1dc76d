#!/bin/sh
while read -r line; do
  case $line in
    *'"type":"start"'*) echo '{"type":"ready"}' ;;
    *'"type":"your_move"'*)
      id=${line#*\"id\":}
      legal=${line#*\"legal\":?}
      echo "{\"type\":\"move\",\"id\":${id%%,*},\"pit\":${legal%%[!0-9]*}}"
      ;;
  esac
done
