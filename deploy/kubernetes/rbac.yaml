# A game pod reads its own Node once, at start-up, for the machine's public address.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: game
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: waystone-game
rules:
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: waystone-game
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: waystone-game}
subjects:
  - {kind: ServiceAccount, name: game}
