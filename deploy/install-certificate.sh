#!/bin/sh
# certbot's deploy hook. Usage: install-certificate.sh FOLDER COMMAND...
# It copies a new certificate to nginx's FOLDER, then runs the COMMAND that reloads nginx.
set -eu
folder=${1:?Name the folder that nginx reads certificates from.}
shift
: "${1:?Give the command that reloads nginx.}" "${RENEWED_LINEAGE:?certbot sets it.}"

# Both are copied before either is replaced, so a failure leaves the old pair whole.
install -m 600 "$RENEWED_LINEAGE/privkey.pem" "$folder/privkey.new"
install -m 644 "$RENEWED_LINEAGE/fullchain.pem" "$folder/fullchain.new"
mv "$folder/privkey.new" "$folder/privkey.pem"
mv "$folder/fullchain.new" "$folder/fullchain.pem"
# nginx reports success on stderr, which certbot would log as an error.
exec "$@" 2>&1
