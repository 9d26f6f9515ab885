# For promtool: each example rule is quiet on a healthy node, and all fire on one in trouble.
rule_files:
  - ../../../../docs/examples/alerts/weir.rules.yml
evaluation_interval: 1m
tests:
  - interval: 1m
    input_series:
      - { series: 'up{job="weir"}', values: 1x60 }
      - { series: 'weir_healthy{job="weir"}', values: 1x60 }
      - { series: 'weir_pressure{job="weir"}', values: 0.55x60 }
      - { series: 'weir_bottleneck{job="weir", step="store"}', values: 0x60 }
      - { series: 'weir_backlog_age_seconds{job="weir"}', values: 2x60 }
      - { series: 'weir_ledger_messages{job="weir", place="quarantined"}', values: 7x60 }
      - { series: 'weir_duplicates_total{job="weir"}', values: 0+100x60 }
      - { series: 'weir_step_messages_total{job="weir", step="store"}', values: 0+1000x60 }
      - { series: 'weir_step_messages_total{job="weir", step="verify"}', values: 0+1000x60 }
      - { series: 'weir_bus_dropped_total{job="weir"}', values: 3x60 }
      - { series: 'weir_outbox_backlog_age_seconds{job="weir"}', values: 0.1x60 }
      - { series: 'weir_consumer_lag_seconds{job="weir", consumer="billing"}', values: 2x60 }
      - { series: 'weir_consumer_failures{job="weir", consumer="billing"}', values: 0x60 }
    promql_expr_test:
      - { expr: ALERTS, eval_time: 50m, exp_samples: [] }
  - interval: 1m
    input_series:
      - { series: 'up{job="weir"}', values: 0x60 }
      - { series: 'weir_healthy{job="weir"}', values: 0x60 }
      - { series: 'weir_pressure{job="weir"}', values: 0.9x60 }
      - { series: 'weir_bottleneck{job="weir", step="store"}', values: 1x60 }
      - { series: 'weir_backlog_age_seconds{job="weir"}', values: 0+60x60 }
      - { series: 'weir_ledger_messages{job="weir", place="quarantined"}', values: 0+1x60 }
      - { series: 'weir_duplicates_total{job="weir"}', values: 0+900x60 }
      - { series: 'weir_step_messages_total{job="weir", step="store"}', values: 0+1000x60 }
      - { series: 'weir_step_messages_total{job="weir", step="verify"}', values: 5x60 }
      - { series: 'weir_bus_dropped_total{job="weir"}', values: 0+3x60 }
      - { series: 'weir_outbox_backlog_age_seconds{job="weir"}', values: 0+60x60 }
      - { series: 'weir_consumer_lag_seconds{job="weir", consumer="billing"}', values: 0+60x60 }
      - { series: 'weir_consumer_failures{job="weir", consumer="billing"}', values: 0+2x60 }
    promql_expr_test:
      - expr: count(ALERTS{alertstate="firing"})
        eval_time: 50m
        exp_samples: [{ labels: "{}", value: 12 }]
