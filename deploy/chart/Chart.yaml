apiVersion: v2
name: postrider
description: Sends your product's webhooks. It needs an existing MongoDB replica set and a Temporal namespace.
type: application
version: 0.3.0
