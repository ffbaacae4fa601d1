# A client talks to one game node, so there is no Service: each pod takes port
# 7777 of its machine, and the play reply gives that machine's public address.
# The scheduler therefore puts at most one on a machine.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: game
spec:
  replicas: 3
  # One at a time, so that a draining node has others to hand its players to.
  strategy:
    rollingUpdate: {maxUnavailable: 1, maxSurge: 0}
  minReadySeconds: 10
  selector:
    matchLabels: {app: waystone, component: game}
  template:
    metadata:
      labels: {app: waystone, component: game}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8081"
    spec:
      serviceAccountName: game
      # Service links would add WAYSTONE_ variables that are not settings.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      # SIGTERM drains the node, which takes at most 45 s.
      terminationGracePeriodSeconds: 60
      containers:
        - name: game
          image: waystone
          args: [game]
          envFrom:
            - configMapRef: {name: waystone}
            - secretRef: {name: waystone}
          env:
            - name: WAYSTONE_NODE_NAME
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
            - name: WAYSTONE_KUBERNETES_NODE
              valueFrom:
                fieldRef: {fieldPath: spec.nodeName}
            - name: WAYSTONE_PRIVATE_ADDR
              valueFrom:
                fieldRef: {fieldPath: status.podIP}
          ports:
            - {name: enet, containerPort: 7777, hostPort: 7777, protocol: UDP}
            - {name: websocket, containerPort: 7777, hostPort: 7777, protocol: TCP}
            - {name: admin, containerPort: 8081}
          resources:
            # No CPU limit: throttling makes ticks late.
            requests: {cpu: "1", memory: 1Gi}
            limits: {memory: 2Gi}
          # The ports answer only after migrations, which may take a while.
          startupProbe:
            httpGet: {path: /healthz, port: admin}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 300
          # Not /readyz: a restart would not bring the database back.
          livenessProbe:
            httpGet: {path: /healthz, port: admin}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: admin}
            periodSeconds: 5
            timeoutSeconds: 4
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: game
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: waystone, component: game}
