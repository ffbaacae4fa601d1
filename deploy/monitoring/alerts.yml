groups:
  - name: waystone
    rules:
      - alert: WaystoneProcessDown
        expr: up{job="waystone"} == 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.instance }} does not answer."

      - alert: WaystoneDatabaseDown
        expr: waystone_database_up == 0
        for: 30s
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.instance }} cannot reach the database. Players can walk, but not log in or trade."

      - alert: WaystoneSavesBehind
        expr: waystone_save_lag_seconds > 15
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.instance }} is not saving. Check the database's disk and load."

      - alert: WaystoneTicksLate
        expr: rate(waystone_ticks_late_total[2m]) / rate(waystone_ticks_total[2m]) > 0.01
        for: 5m
        labels: {severity: warn}
        annotations:
          summary: "Over 1% of the ticks on {{ $labels.instance }} are late. Add a node, or see which plugin takes the time."

      - alert: WaystoneNearlyFull
        expr: sum(waystone_players) / sum(waystone_players_max) > 0.9
        for: 5m
        labels: {severity: warn}
        annotations:
          summary: "The nodes are over 90% full, so one could not be drained."

      - alert: WaystoneCrashes
        expr: increase(waystone_crashes_total[10m]) > 0 or increase(waystone_restarts_total[10m]) > 0
        labels: {severity: warn}
        annotations:
          summary: "The {{ $labels.part }} on {{ $labels.instance }} restarted. The log has the cause."

      - alert: WaystonePluginPanics
        expr: increase(waystone_plugin_panics_total[10m]) > 0
        labels: {severity: warn}
        annotations:
          summary: "The plugin {{ $labels.plugin }} panicked on {{ $labels.instance }}."

      - alert: WaystoneBusDrops
        expr: rate(waystone_bus_dropped_total[2m]) > 0
        for: 5m
        labels: {severity: warn}
        annotations:
          summary: "{{ $labels.instance }} is dropping chat and live figures."
