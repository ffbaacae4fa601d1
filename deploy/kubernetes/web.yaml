apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {app: waystone, component: web}
  template:
    metadata:
      labels: {app: waystone, component: web}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8081"
    spec:
      automountServiceAccountToken: false
      # Service links would add WAYSTONE_ variables that are not settings.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app: waystone, component: web}
      containers:
        - name: web
          image: waystone
          args: [web]
          envFrom:
            - configMapRef: {name: waystone}
            - secretRef: {name: waystone}
          ports:
            - {name: portal, containerPort: 8082}
            - {name: admin, containerPort: 8081}
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 1Gi}
          lifecycle:
            # Lets the Service stop sending requests before the ports close.
            preStop:
              sleep: {seconds: 5}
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
  name: web
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: waystone, component: web}
---
# Point your Ingress or Gateway at this one.
apiVersion: v1
kind: Service
metadata:
  name: portal
spec:
  selector: {app: waystone, component: web}
  ports:
    - {name: http, port: 80, targetPort: portal}
---
# Keep this one inside the cluster: kubectl -n waystone port-forward service/admin 8081
apiVersion: v1
kind: Service
metadata:
  name: admin
spec:
  selector: {app: waystone, component: web}
  ports:
    - {name: http, port: 8081, targetPort: admin}
