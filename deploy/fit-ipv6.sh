#!/bin/sh
# Takes IPv6 out of nginx.conf where nginx could not start with it.
set -e
conf=${NGINX_CONF:-/etc/nginx/nginx.conf}

# A kernel without IPv6 has no such file.
if [ ! -e "${IPV6_INTERFACES:-/proc/net/if_inet6}" ]; then
  sed -i '/listen \[::\]:/d' "$conf"
fi
# NIGHTPACT_HTTP or NIGHTPACT_HTTPS has an address before its port, and means that one alone.
sed -i '/listen \[::\]:[^ ]*:/d' "$conf"
