spring:
  datasource.url: jdbc:sqlite:shop.db?journal_mode=WAL&transaction_mode=IMMEDIATE&busy_timeout=10000
  sql.init.mode: always
  # Boot prints this user's password at the start.
  security.user:
    name: billing
    roles: BILLING

weir:
  mqtt.port: 1883
  sources.meters:
    secret: ${METERS_SECRET}
    device: /meter
    time: /time
  feeds.orders:
    retention: 90d
    read-role: BILLING
  http:
    feeds: true
    ingestion: true
