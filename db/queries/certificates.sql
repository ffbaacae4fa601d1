-- name: GetCertificate :one
SELECT data FROM certificates WHERE name = $1;

-- name: PutCertificate :exec
INSERT INTO certificates (name, data) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET data = excluded.data;

-- name: DeleteCertificate :exec
DELETE FROM certificates WHERE name = $1;
