-- name: AppendAudit :exec
INSERT INTO audit_log (actor, address, action, target, account_id, detail, command_id)
VALUES (@actor, @address, @action, @target, @account_id, @detail, @command_id);
