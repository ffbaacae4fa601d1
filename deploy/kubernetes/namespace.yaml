apiVersion: v1
kind: Namespace
metadata:
  name: waystone
  labels:
    # The stricter levels forbid host ports, which game pods need.
    pod-security.kubernetes.io/enforce: privileged
