-- name: SetNodePin :exec
UPDATE nodes SET certificate = @certificate, server_name = @server_name WHERE id = @id;
