-- +goose Up

-- A household can use any IPv6 address of its /64, so a sanction on one address held nobody.
UPDATE sanctions SET addresses = set_masklen(addresses, 64)
WHERE masklen(addresses) = 128 AND lifted_at IS NULL AND coalesce(ends_at, 'infinity') > now();

-- The outcome of lifting a sanction used to read like that of imposing one.
UPDATE server_commands SET result = replace(result, 'In force.', 'Lifted.')
WHERE starts_with(result, 'In force.') AND id IN (SELECT command_id FROM audit_log WHERE action = 'lift');
