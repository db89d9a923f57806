image:
  # Build the Dockerfile, and push it to a registry of yours.
  repository: ""
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# The name of a Secret whose keys become variables. It must have MONGODB_URI, POSTRIDER_ADMIN_KEY and
# POSTRIDER_ENCRYPTION_KEY, and may have others, such as TEMPORAL_API_KEY or POSTRIDER_SMTP_URL.
existingSecret: ""

temporal:
  address: ""
  namespace: default

# Any other setting in docs/settings.md, such as POSTRIDER_PUBLIC_URL.
env: {}

api:
  replicas: 2
  # Requests under way get 15 s.
  terminationGracePeriodSeconds: 30
  resources:
    requests: { cpu: 250m, memory: 256Mi }
    limits: { memory: 768Mi }

worker:
  replicas: 2
  # The longest timeout_seconds, and 15 s more.
  terminationGracePeriodSeconds: 75
  resources:
    requests: { cpu: 500m, memory: 512Mi }
    limits: { memory: 1536Mi }

service:
  port: 80

serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}
  # A Secret that holds an operator key with the scope `metrics`.
  keySecret: { name: "", key: key }
