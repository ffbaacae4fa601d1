# promtool test rules alerts_test.yml
rule_files: [alerts.yml]
tests:
  - name: a healthy node raises nothing, and a sick one everything
    interval: 1m
    input_series:
      - {series: 'up{job="waystone",instance="well"}', values: 1x20}
      - {series: 'up{job="waystone",instance="sick"}', values: 0x20}
      - {series: 'waystone_database_up{instance="well"}', values: 1x20}
      - {series: 'waystone_database_up{instance="sick"}', values: 0x20}
      - {series: 'waystone_save_lag_seconds{instance="well"}', values: 3x20}
      - {series: 'waystone_save_lag_seconds{instance="sick"}', values: 0+60x20}
      - {series: 'waystone_ticks_total{instance="well"}', values: 0+1200x20}
      - {series: 'waystone_ticks_total{instance="sick"}', values: 0+1200x20}
      - {series: 'waystone_ticks_late_total{instance="well"}', values: 0+6x20}
      - {series: 'waystone_ticks_late_total{instance="sick"}', values: 0+60x20}
      - {series: 'waystone_players{instance="sick"}', values: 95x20}
      - {series: 'waystone_players_max{instance="sick"}', values: 100x20}
      - {series: 'waystone_crashes_total{instance="well",part="zone"}', values: 1x20}
      - {series: 'waystone_crashes_total{instance="sick",part="zone"}', values: 0+1x20}
      - {series: 'waystone_plugin_panics_total{instance="sick",plugin="lua"}', values: 0+1x20}
      - {series: 'waystone_bus_dropped_total{instance="well"}', values: 5x20}
      - {series: 'waystone_bus_dropped_total{instance="sick"}', values: 0+5x20}
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - {labels: '{instance="sick"}', value: 7}
          - {labels: '{}', value: 1}
