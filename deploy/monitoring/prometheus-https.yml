# prometheus.yml, for processes that have WAYSTONE_TLS_CERT or WAYSTONE_ACME_DOMAINS.
global:
  scrape_interval: 10s
  evaluation_interval: 10s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: waystone
    authorization:
      # Holds the value of WAYSTONE_METRICS_TOKEN.
      credentials_file: /run/secrets/metrics_token
    scheme: https
    tls_config:
      # The certificate has the public name, and not those below. Off a private
      # network, replace this line with server_name: play.example.com
      insecure_skip_verify: true
    static_configs:
      # The admin address of every web and game process.
      - targets: ["web:8081", "game:8081"]
