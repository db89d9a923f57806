# Example Prometheus rules. Gauges describe the whole installation and every process reports them, hence `max`.
groups:
  - name: postrider
    rules:
      - alert: PostriderDown
        expr: absent(postrider_storage_up)
        for: 2m
        labels: { severity: page }
        annotations:
          summary: No process answers a scrape, so none of the other rules can fire.

      - alert: PostriderStorageDown
        expr: max(postrider_storage_up) == 0
        for: 1m
        labels: { severity: page }
        annotations:
          summary: MongoDB does not answer, so publishes get 503.

      - alert: PostriderProxyDown
        expr: sum(increase(postrider_attempts_total{outcome="proxy"}[2m])) > 0
        for: 3m
        labels: { severity: page }
        annotations:
          summary: The egress proxy is down or refuses our credentials, so webhooks wait.

      - alert: PostriderSendingLags
        expr: max(postrider_oldest_overdue_seconds) > 300
        for: 10m
        labels: { severity: page }
        annotations:
          summary: Work that could be sent is waiting. Check the workers and Temporal.

      - alert: PostriderMostAttemptsFail
        expr: sum(rate(postrider_attempts_total{outcome!="success"}[10m])) / sum(rate(postrider_attempts_total[10m])) > 0.5
        for: 15m
        labels: { severity: page }
        annotations:
          summary: Over half of all attempts fail. Check outgoing network and DNS.

      - alert: PostriderBacklogGrows
        expr: max(postrider_backlog_events) > 10000 and max(deriv(postrider_backlog_events[30m])) > 0
        for: 30m
        labels: { severity: ticket }
        annotations:
          summary: The backlog is large and growing.

      - alert: PostriderBacklogIsOld
        expr: max(postrider_oldest_backlog_seconds) > 3 * 86400
        labels: { severity: ticket }
        annotations:
          summary: An event has waited for three days. The dashboard's Health page names its endpoint.

      - alert: PostriderClocksDisagree
        expr: max(abs(postrider_clock_skew_seconds)) > 30 or sum(increase(postrider_clock_jumps_total[15m])) > 0
        labels: { severity: ticket }
        annotations:
          summary: A clock is wrong or has jumped. Due times and signatures go by MongoDB's, so check that one first.

      - alert: PostriderEndpointsPausing
        expr: max(delta(postrider_paused_endpoints[1h])) > 10
        labels: { severity: ticket }
        annotations:
          summary: More than ten endpoints were paused within an hour.
