# kubectl apply -k deploy/kubernetes, after creating the secret that
# docs/deployment.md describes.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: waystone
resources:
  - namespace.yaml
  - rbac.yaml
  - web.yaml
  - game.yaml
images:
  # The image that you built from the Dockerfile and pushed.
  - name: waystone
    newName: waystone
    newTag: dev
configMapGenerator:
  - name: waystone
    literals:
      - WAYSTONE_PORTAL_URL=https://play.example.com
      - WAYSTONE_ADMIN_URL=http://localhost:8081
      # Set this to the addresses of your ingress controller's pods.
      - WAYSTONE_TRUSTED_PROXIES=
