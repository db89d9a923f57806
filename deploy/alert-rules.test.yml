# promtool test rules deploy/alert-rules.test.yml
rule_files: [alert-rules.yml]
tests:
  - name: a healthy installation raises nothing
    interval: 1m
    input_series:
      - { series: postrider_storage_up, values: 1x60 }
      - { series: postrider_oldest_overdue_seconds, values: 2x60 }
      - { series: postrider_oldest_backlog_seconds, values: 600x60 }
      - { series: postrider_backlog_events, values: 20000-100x60 }
      - { series: postrider_paused_endpoints, values: 30x60 }
      - { series: postrider_clock_skew_seconds, values: -2x60 }
      - { series: postrider_clock_jumps_total, values: 1x60 }
      - { series: 'postrider_attempts_total{outcome="success"}', values: 0+100x60 }
      - { series: 'postrider_attempts_total{outcome="timeout"}', values: 0+20x60 }
      - { series: 'postrider_attempts_total{outcome="proxy"}', values: 0x60 }
    promql_expr_test:
      - { expr: ALERTS, eval_time: 60m, exp_samples: [] }

  - name: every process is down
    interval: 1m
    input_series:
      - { series: postrider_storage_up, values: 1x5 stale }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples: [{ labels: '{alertname="PostriderDown"}', value: 1 }]

  - name: every other trouble at once
    interval: 1m
    input_series:
      - { series: postrider_storage_up, values: 0x60 }
      - { series: postrider_oldest_overdue_seconds, values: 0+60x60 }
      - { series: postrider_oldest_backlog_seconds, values: 260000x60 }
      - { series: postrider_backlog_events, values: 20000+100x60 }
      - { series: postrider_paused_endpoints, values: 0+1x60 }
      - { series: postrider_clock_skew_seconds, values: -300x60 }
      - { series: 'postrider_attempts_total{outcome="success"}', values: 0+1x60 }
      - { series: 'postrider_attempts_total{outcome="proxy"}', values: 0+20x60 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 60m
        exp_samples:
          - { labels: '{alertname="PostriderStorageDown"}', value: 1 }
          - { labels: '{alertname="PostriderProxyDown"}', value: 1 }
          - { labels: '{alertname="PostriderSendingLags"}', value: 1 }
          - { labels: '{alertname="PostriderMostAttemptsFail"}', value: 1 }
          - { labels: '{alertname="PostriderBacklogGrows"}', value: 1 }
          - { labels: '{alertname="PostriderBacklogIsOld"}', value: 1 }
          - { labels: '{alertname="PostriderClocksDisagree"}', value: 1 }
          - { labels: '{alertname="PostriderEndpointsPausing"}', value: 1 }
