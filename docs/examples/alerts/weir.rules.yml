# Alert rules for Prometheus. Scrape each node with the job name "weir"; docs/monitoring.md shows how.
groups:
  - name: weir
    rules:
      - alert: WeirDown
        expr: up{job="weir"} == 0
        for: 1m
        labels: { severity: page }
        annotations:
          summary: "{{ $labels.instance }} does not answer. Devices keep their readings meanwhile."

      - alert: WeirFailing
        expr: weir_healthy == 0
        for: 1m
        labels: { severity: page }
        annotations:
          summary: "{{ $labels.instance }} cannot do its roles. GET /pipeline says why."

      - alert: WeirTurnsDevicesAway
        expr: avg_over_time(weir_pressure[2m]) >= 0.75
        for: 5m
        labels: { severity: page }
        annotations:
          summary: "{{ $labels.instance }} tells devices to come back later. Their buffers may fill."

      - alert: WeirSlowStep
        expr: avg_over_time(weir_bottleneck[5m]) > 0.8
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: "The step {{ $labels.step }} holds up {{ $labels.instance }}."

      - alert: WeirBacklogIsOld
        expr: max by (job) (weir_backlog_age_seconds) > 300
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: Acknowledged messages have waited over five minutes. Is a node settling?

      - alert: WeirQuarantineGrows
        expr: max by (job) (delta(weir_ledger_messages{place="quarantined"}[15m])) > 0
        for: 30m
        labels: { severity: ticket }
        annotations:
          summary: Messages keep going to quarantine. GET /quarantine says whose, and why.

      - alert: WeirRetryStorm
        expr: >
          sum by (job) (rate(weir_duplicates_total[5m]))
          / sum by (job) (rate(weir_step_messages_total{step="store"}[5m])) > 0.5
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: Most messages are resends. GET /activity names the devices.

      - alert: WeirNothingArrives
        expr: sum by (job) (rate(weir_step_messages_total{step="verify"}[15m])) == 0
        for: 15m
        labels: { severity: ticket }
        annotations:
          summary: No device has sent anything for half an hour.

      - alert: WeirOutboxIsOld
        expr: max by (job) (weir_outbox_backlog_age_seconds) > 60
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: Committed events have not reached their feeds for over a minute. Does a warning name a missing feed?

      - alert: WeirConsumerFails
        expr: max by (job, consumer) (weir_consumer_failures) >= 5
        for: 5m
        labels: { severity: page }
        annotations:
          summary: "The consumer {{ $labels.consumer }} keeps failing. The status has its last error."

      - alert: WeirConsumerLags
        expr: max by (job, consumer) (weir_consumer_lag_seconds) > 900
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: "The consumer {{ $labels.consumer }} is over 15 minutes behind. If it is no longer used, remove it."

      - alert: WeirBusDrops
        expr: rate(weir_bus_dropped_total[5m]) > 0
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: "A subscriber of {{ $labels.instance }} is too slow, and misses messages."
