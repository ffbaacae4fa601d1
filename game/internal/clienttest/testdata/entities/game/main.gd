extends Node3D
## Notes what the scenes do, for the test to look at.

var log := []
## Where the watched entity's scene was drawn in each frame, and where the player was.
var track := []
var own_track := []
var landings := []

var _watched := ""


func _ready() -> void:
	$Spawner.spawned.connect(log.append.bind("spawned").unbind(1))
	$Spawner.despawned.connect(log.append.bind("despawned").unbind(1))


func _process(_delta: float) -> void:
	if _watched and scene(_watched):
		track.append(scene(_watched).position)
		own_track.append(Waystone.player.position)


func scene(title: String) -> Node:
	for entity: Waystone.Entity in Waystone.entities.values():
		if entity.title == title:
			return $Spawner.node_of(entity)
	return null


func watch(title: String) -> void:
	_watched = title
	track.clear()
	own_track.clear()


func drift_from_own(offset: Vector3) -> float:
	return range(track.size()).map(func(i: int) -> float: return track[i].distance_to(own_track[i] + offset)).max()


func has_gone_right(metres: float) -> bool:
	return track.size() > 20 and track[-1].x - track[0].x > metres
