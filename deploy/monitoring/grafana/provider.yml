apiVersion: 1
providers:
  - name: waystone
    type: file
    options:
      path: /etc/grafana/dashboards
