-- name: PlaceNewCharacter :exec
UPDATE characters SET placed = true, zone = $2, x = $3, y = $4, z = $5 WHERE id = $1 AND fence = 0;
