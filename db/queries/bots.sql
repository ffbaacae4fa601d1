-- name: PlaceNewCharacter :exec
UPDATE characters SET placed = true, x = $2, z = $3 WHERE id = $1 AND fence = 0;
