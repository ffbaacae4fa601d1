global:
  scrape_interval: 10s
  evaluation_interval: 10s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: waystone
    authorization:
      # Holds the value of WAYSTONE_METRICS_TOKEN.
      credentials_file: /run/secrets/metrics_token
    static_configs:
      # The admin address of every web and game process.
      - targets: ["web:8081", "game:8081"]
