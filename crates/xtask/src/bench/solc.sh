#!/bin/sh
# Stands where svm keeps a native solc, and runs npm's build of that version, which lies beside it.
here=${0%/*}
if [ "$1" = --version ]; then
  echo "Version: ${here##*/}"
else
  exec "$here/node" --stack-size=7000 --input-type=commonjs --eval "$(cat "$here/shim.js")" \
    "$here/soljson.js" "${here##*/}" '{"basePath": "."}'
fi
