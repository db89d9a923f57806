#!/bin/sh
# Creates the namespace and its search attributes, which the server takes a moment to see. Temporal opens its port a
# little before it can answer, hence the loop.
set -eu
export TEMPORAL_NAMESPACE="${TEMPORAL_NAMESPACE:-default}"

for _ in $(seq 60); do
  temporal operator namespace describe --namespace "$TEMPORAL_NAMESPACE" >/dev/null ||
    temporal operator namespace create --namespace "$TEMPORAL_NAMESPACE" --retention 72h || true
  temporal operator search-attribute create \
    --name AccountId --type Keyword --name EndpointId --type Keyword \
    --name EventId --type Keyword --name EventType --type Keyword && sleep 3 && exit 0
  sleep 2
done
exit 1
